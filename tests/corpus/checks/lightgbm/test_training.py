"""LightGBM's CUDA learner, against its CPU learner and NumPy."""

import lightgbm
import numpy as np
import pytest

# These rows are split in 80 blocks of two warps. See test_a_leaf_with_more_blocks_than_the_root.
ROWS, ROUNDS, TOP = 5120, 2, 30
COMMON = {"num_leaves": 5, "max_bin": 100, "gpu_use_dp": True, "num_threads": 1, "verbose": -1}


@pytest.fixture
def table():
    features = np.random.standard_normal((ROWS, 5))
    signal = features[:, 0] + features[:, 1] * (features[:, 2] > 0) + np.sin(3 * features[:, 3])
    return features, signal + 0.3 * np.random.standard_normal(ROWS)


def train(device, features, labels, settings, **columns):
    """Return the model, and the scores that the device kept for the training rows."""
    settings = COMMON | settings | {"device_type": device}
    data = lightgbm.Dataset(features, labels, params=settings, **columns)
    model = lightgbm.train(settings, data, ROUNDS, keep_training_booster=True)
    kept = []
    model.eval_train(lambda scores, _: kept.append(scores.copy()) or ("", 0, False))
    return model, kept[0]


def assert_same_model(features, labels, settings, **columns):
    model, scores = train("cuda", features, labels, settings, **columns)
    reference, expected_scores = train("cpu", features, labels, settings, **columns)
    expected = reference.predict(features)
    assert len(np.unique(expected)) > (COMMON | settings)["num_leaves"]
    np.testing.assert_allclose(model.predict(features), expected, rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(scores, expected_scores, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "objective", ["l2", "huber", "fair", "poisson", "binary", "multiclass", "multiclassova"]
)
def test_objective(table, objective, weighted):
    features, labels = table
    settings = {"objective": objective}
    if objective == "poisson":
        labels = np.exp(labels / 2)
    elif objective == "binary":
        labels = labels > 0
    elif objective.startswith("multiclass"):
        labels, settings["num_class"] = np.digitize(labels, [-0.5, 0.5]), 3
    weights = np.random.uniform(0.5, 2, ROWS) if weighted else None
    assert_same_model(features, labels, settings, weight=weights)


@pytest.mark.parametrize(("objective", "alpha"), [("l1", 0.5), ("quantile", 0.8)])
def test_leaves_are_quantiles(table, objective, alpha):
    """The CUDA learner takes the value at alpha * n, and the CPU's that at alpha * (n - 1)."""
    features, labels = table
    settings = {"objective": objective, "alpha": alpha, "learning_rate": 1}
    model, _ = train("cuda", features, labels, settings)
    leaves = model.predict(features, pred_leaf=True)[:, 0]
    groups = [np.sort(labels[leaves == leaf]) for leaf in range(COMMON["num_leaves"])]
    expected = np.array([np.interp(alpha * len(one), range(len(one)), one) for one in groups])
    result = model.predict(features, num_iteration=1)
    np.testing.assert_allclose(result, expected[leaves], rtol=1e-5, atol=1e-6)


@pytest.fixture
def queries(table):
    """The two learners order equal scores differently, so none start equal."""
    features, signal = table
    columns = {"group": [100, 220] * 16, "init_score": np.random.standard_normal(ROWS)}
    return features, np.digitize(signal, [-1, 0, 1]), columns


def test_rank_xendcg(queries):
    features, grades, columns = queries
    assert_same_model(features, grades, {"objective": "rank_xendcg"}, **columns)


def lambdas(scores, grades, power):
    """Return one query's gradients and Hessians, with log2(2 + rank) ** power as the discount."""
    ranks, gains = np.argsort(np.argsort(-scores)), 2.0**grades - 1
    ideal = np.sort(gains)[::-1][:TOP] @ (1 / np.log2(2 + np.arange(TOP)))
    gap, gain_gap, discount_gap = (
        np.subtract.outer(one, one) for one in (scores, gains, np.log2(2 + ranks) ** power)
    )
    counted = (gain_gap > 0) & (np.minimum.outer(ranks, ranks) < TOP)
    chance = 1 / (1 + np.exp(gap))
    pull = counted * chance * gain_gap * abs(discount_gap) / ideal / (0.01 + abs(gap))
    pull *= np.log2(1 + 2 * pull.sum()) / (2 * pull.sum())
    curve = pull * (1 - chance)
    return pull.sum(0) - pull.sum(1), curve.sum(0) + curve.sum(1)


@pytest.mark.parametrize(("device", "power"), [("cpu", -1), ("cuda", 1)])
def test_lambdarank(queries, device, power):
    """The CUDA kernel does not invert the logarithm (cuda_rank_objective.cu:121); the CPU does."""
    features, grades, columns = queries
    ends = np.cumsum(columns["group"])[:-1]

    def objective(scores, _):
        parts = zip(np.split(scores, ends), np.split(grades, ends), strict=True)
        return tuple(np.hstack([lambdas(*part, power) for part in parts]))

    settings = {"objective": "lambdarank", "lambdarank_truncation_level": TOP}
    _, scores = train(device, features, grades, settings, **columns)
    _, expected = train("cpu", features, grades, {"objective": objective}, **columns)
    # The CPU looks its sigmoid up in a table with steps of 5e-5.
    np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-4 if device == "cpu" else 1e-5)


@pytest.mark.parametrize(
    "settings",
    [
        {"gpu_use_dp": False},
        {"max_bin": 15},
        {"max_bin": 400},
        {"lambda_l1": 5, "lambda_l2": 5, "path_smooth": 5},
        {"bagging_fraction": 0.7, "bagging_freq": 1},
        {"feature_fraction": 0.6},
    ],
    ids=lambda settings: "{}={}".format(*next(iter(settings.items()))),
)
def test_setting(table, settings):
    assert_same_model(*table, settings)


def test_a_leaf_with_more_blocks_than_the_root(table):
    features, labels = table
    assert_same_model(features[:1500], labels[:1500], {})


def test_missing_values(table):
    features, labels = table
    features[np.random.random(features.shape) < 0.1] = np.nan
    assert_same_model(features, labels, {})


@pytest.mark.parametrize("count", [3, 40])
def test_categories(table, count):
    features, labels = table
    features[:, 4] = categories = np.random.randint(count, size=ROWS)
    labels += 2 * np.random.standard_normal(count)[categories]
    assert_same_model(features, labels, {"min_data_per_group": 1}, categorical_feature=[4])


@pytest.mark.parametrize("leaves", [2, 5])
def test_quantised_gradients(table, leaves):
    settings = {"use_quantized_grad": True, "stochastic_rounding": False, "num_leaves": leaves}
    # The CUDA learner blends a renewed leaf with its old value, unless told not to.
    settings |= {"quant_train_renew_leaf": True, "refit_decay_rate": 0, "learning_rate": 1}
    assert_same_model(*table, settings)


def test_metrics_of_other_rows(table):
    features, labels = table
    settings = COMMON | {"device_type": "cuda", "metric": ["l1", "l2"]}
    data = lightgbm.Dataset(features[:2560], labels[:2560], params=settings)
    others = data.create_valid(features[2560:], labels[2560:])
    model = lightgbm.train(settings, data, ROUNDS, valid_sets=[others])
    errors = model.predict(features[2560:]) - labels[2560:]
    expected = {"l1": np.mean(abs(errors)), "l2": np.mean(errors**2)}
    assert dict(model.best_score["valid_0"]) == pytest.approx(expected, rel=1e-6)
