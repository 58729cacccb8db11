"""XGBoost's CUDA learner and predictor, against those for the CPU."""

import json

import numpy as np
import pytest
import xgboost

ROWS, ROUNDS = 600, 3
COMMON = {"tree_method": "hist", "max_depth": 3, "max_bin": 64, "nthread": 1}


@pytest.fixture
def table():
    """The two learners sketch quantiles differently, so each value gets a bin of its own."""
    features = np.random.randint(-20, 20, (ROWS, 5)).astype("f") / 10
    signal = features[:, 0] + features[:, 1] * (features[:, 2] > 0) + np.sin(3 * features[:, 3])
    return features, signal + 0.3 * np.random.standard_normal(ROWS)


def train(device, features, labels, settings, **columns):
    data = xgboost.DMatrix(features, labels, **columns)
    model = xgboost.train(COMMON | settings | {"device": device}, data, ROUNDS)
    # Without a GPU it only warns, and trains on the CPU.
    learner = json.loads(model.save_config())["learner"]
    assert learner["generic_param"]["device"].startswith(device)
    return model


def assert_same_predictions(features, labels, settings, **columns):
    model, reference = (train(d, features, labels, settings, **columns) for d in ("cuda", "cpu"))
    # A new matrix, since those of training have their predictions cached.
    rows = xgboost.DMatrix(features, **columns)
    expected = reference.predict(rows)
    assert len(np.unique(expected)) > 2 ** COMMON["max_depth"]
    np.testing.assert_allclose(model.predict(rows), expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "objective", ["reg:squarederror", "count:poisson", "binary:logistic", "multi:softprob"]
)
def test_objective(table, objective, weighted):
    features, labels = table
    settings = {"objective": objective}
    if objective == "count:poisson":
        labels = np.exp(labels / 2)
    elif objective == "binary:logistic":
        labels = labels > 0
    elif objective == "multi:softprob":
        labels, settings["num_class"] = np.digitize(labels, [-0.5, 0.5]), 3
    weights = np.random.uniform(0.5, 2, ROWS) if weighted else None
    assert_same_predictions(features, labels, settings, weight=weights)


@pytest.mark.parametrize(
    "settings",
    [
        {"grow_policy": "lossguide", "max_leaves": 6},
        {"monotone_constraints": "(1,0,0,-1,0)"},
        {"interaction_constraints": "[[0, 3], [1, 2]]"},
        {"reg_alpha": 2, "reg_lambda": 5, "min_child_weight": 20},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_setting(table, settings):
    assert_same_predictions(*table, settings)


def test_missing_values(table):
    features, labels = table
    features[np.random.random(features.shape) < 0.2] = np.nan
    assert_same_predictions(features, labels, {})


def test_categories(table):
    features, labels = table
    features[:, 4] = np.random.randint(0, 12, ROWS)
    labels += np.random.standard_normal(12)[features[:, 4].astype(int)]
    columns = {"feature_types": list("qqqqc"), "enable_categorical": True}
    assert_same_predictions(features, labels, {}, **columns)


@pytest.mark.parametrize("output", ["pred_leaf", "pred_contribs"])
def test_the_predictor_explains_a_model_as_the_cpu_does(table, output):
    features, labels = table
    model = train("cpu", features, labels, {})
    expected = model.predict(xgboost.DMatrix(features[:100]), **{output: True})
    model.set_param({"device": "cuda"})
    result = model.predict(xgboost.DMatrix(features[:100]), **{output: True})
    np.testing.assert_allclose(result, expected, rtol=1e-4, atol=1e-5)
