"""cuBLASLt's products against NumPy."""

import ctypes
import itertools
import os

import numpy as np
import pytest
from operands import TYPES, Device, Matrix, StatusError, random
from problems import RESULT, K, M, N, Problem, invalid, refused


def in_mock(name, type_=ctypes.c_int):
    return type_.in_dll(ctypes.CDLL(os.environ["CHECKS_ON_MOCK"]), f"mock_{name}").value


def gelu(x):
    return x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


@pytest.mark.parametrize("ops", ["NN", "NT", "TN", "CT"])
@pytest.mark.parametrize("orders", [*map("".join, itertools.product("CR", repeat=3))])
def test_operations_and_orders(api, ops, orders):
    problem = Problem(api, "ee", ops, orders)
    problem.run(problem.product()).assert_holds(problem.wanted())


@pytest.mark.parametrize(
    ("types", "compute", "scale"),
    [
        ("ee", "16F", "e"),
        ("ee", "32F_FAST_16F", "f"),
        ("ef", "32F", "f"),
        ("HH", "32F", "f"),
        ("Hf", "32F_PEDANTIC", "f"),
        ("ff", "32F_FAST_TF32", "f"),
        ("ff", "32F_EMULATED_16BFX9", "f"),
        ("dd", "64F", "d"),
        ("bi", "32I", "i"),
        ("bb", "32I", "f"),
    ],
)
def test_types(api, types, compute, scale):
    problem = Problem(api, types, "TN")
    product = problem.product(compute, scale)
    problem.run(product, scale, algo=problem.search(product))
    problem.d.assert_holds(problem.wanted().clip(-128, 127) if types == "bb" else problem.wanted())


@pytest.mark.parametrize("types", ["ee", "HH", "ef", "ff", "dd"])
@pytest.mark.parametrize("epilogue", ["BIAS", "RELU", "RELU_BIAS", "GELU", "GELU_BIAS"])
def test_epilogues(api, types, epilogue):
    problem, bias = Problem(api, types, "TN", batch=(2,)), random(types[1], M)
    precision = ("64F", "d") if types == "dd" else ("32F", "f")
    product = problem.product(
        *precision,
        EPILOGUE=f"CUBLASLT_EPILOGUE_{epilogue}",
        BIAS_POINTER=Device(api, bias, types[1]),
    )
    if types == "dd":
        with refused():
            problem.run(product, "d")
        return
    wanted = problem.wanted() + bias[:, None] * ("BIAS" in epilogue)
    wanted = {"RELU": wanted.clip(0), "GELU": gelu(wanted), "BIAS": wanted}[epilogue[:4]]
    problem.run(product).assert_holds(wanted)


def test_a_bias_of_another_type(api):
    problem, bias = Problem(api), random("f", M)
    attributes = {"BIAS_POINTER": Device(api, bias, "f"), "BIAS_DATA_TYPE": "CUDA_R_32F"}
    problem.run(problem.product(EPILOGUE="CUBLASLT_EPILOGUE_BIAS", **attributes))
    problem.d.assert_holds(problem.wanted() + bias[:, None])


@pytest.mark.parametrize("batch", [(), (2,)])
def test_gelu_keeps_its_input_in_arrays_given_after_the_search(api, batch):
    problem, bias = Problem(api, "ee", "TN", batch=batch), random("e", M)
    aux = Matrix(api, np.zeros((*batch, M, N)), "e")
    product = problem.product(
        EPILOGUE="CUBLASLT_EPILOGUE_GELU_AUX_BIAS",
        EPILOGUE_AUX_LD=aux.leading,
        EPILOGUE_AUX_BATCH_STRIDE=aux.stride,
    )
    algo = problem.search(product)
    for name, array in ("EPILOGUE_AUX", aux), ("BIAS", Device(api, bias, "e")):
        api.set("MatmulDesc", product, f"CUBLASLT_MATMUL_DESC_{name}_POINTER", array, "l")
    problem.run(product, algo=algo).assert_holds(gelu(problem.wanted() + bias[:, None]))
    aux.assert_holds(problem.wanted() + bias[:, None])


@pytest.mark.parametrize("epilogue", ["DGELU", "DGELU_BGRAD", "BGRADA", "BGRADB"])
def test_gradients(api, epilogue):
    problem = Problem(api, "ee", "NN" if "GELU" in epilogue else "NT")
    x, bias = random("e", M, N), Device(api, np.zeros(N if epilogue == "BGRADB" else M), "e")
    aux = Matrix(api, x, "e")
    product = problem.product(
        EPILOGUE=f"CUBLASLT_EPILOGUE_{epilogue}",
        BIAS_POINTER=bias,
        EPILOGUE_AUX_POINTER=aux,
        EPILOGUE_AUX_LD=aux.leading,
    )
    wanted = problem.wanted(1, 0)
    if "GELU" in epilogue:
        wanted *= (gelu(x + 1e-6) - gelu(x - 1e-6)) / 2e-6
    scalars = {"alpha": np.array(1, "f"), "beta": np.array(0, "f")}
    if epilogue in os.environ.get("CHECKS_WITHOUT_KERNELS", "").split():
        with refused():
            problem.run(product, **scalars)
        return
    problem.run(product, **scalars).assert_holds(wanted)
    a, b, _ = problem.values
    if epilogue != "DGELU":
        bias.assert_holds({"BGRADA": a.sum(1), "BGRADB": b.sum(0)}.get(epilogue, wanted.sum(1)))


@pytest.mark.parametrize("usual", "eHf")
@pytest.mark.parametrize("odd", "eHf")
@pytest.mark.parametrize("which", ["b", "c", "bias", "aux"])
def test_an_operand_of_an_odd_type_is_honoured_or_refused(api, usual, odd, which):
    problem, bias = Problem(api, 2 * usual), random("b", M)
    types = dict.fromkeys(["b", "c", "bias", "aux"], usual) | {which: odd}
    problem.values[1:] = random("b", K, N) / 4, random("b", M, N)
    problem.b = Matrix(api, problem.values[1], types["b"])
    problem.c = Matrix(api, problem.values[2], types["c"])
    aux = Matrix(api, np.zeros((M, N)), types["aux"])
    product = problem.product(
        EPILOGUE="CUBLASLT_EPILOGUE_" + ("GELU_AUX_BIAS" if which == "aux" else "GELU_BIAS"),
        BIAS_POINTER=Device(api, bias, types["bias"]),
        BIAS_DATA_TYPE=f"CUDA_R_{TYPES[types['bias']]}",
        EPILOGUE_AUX_POINTER=aux,
        EPILOGUE_AUX_LD=aux.leading,
        EPILOGUE_AUX_DATA_TYPE=f"CUDA_R_{TYPES[types['aux']]}",
    )
    try:
        problem.run(product)
    except StatusError as error:
        status = str(error)
        assert "NOT_SUPPORTED" in status
        assert odd != usual or which == "aux"
        return
    problem.d.assert_holds(gelu(problem.wanted() + bias[:, None]))
    if which == "aux":
        aux.assert_holds(problem.wanted() + bias[:, None])


@pytest.mark.parametrize("count", [1, 3])
def test_one_matrix_for_a_batch(api, count):
    problem = Problem(api, batch=(3,))
    problem.values[0] = problem.values[0][0]
    problem.a = Matrix(api, problem.values[0], "e", count=count)
    problem.run(problem.product()).assert_holds(problem.wanted())


def test_scalars_on_the_device(api):
    problem = Problem(api)
    product = problem.product(POINTER_MODE="CUBLASLT_POINTER_MODE_DEVICE")
    problem.run(product, alpha=Device(api, [0.5], "f"), beta=Device(api, [3], "f"))
    problem.d.assert_holds(problem.wanted(0.5, 3))


@pytest.mark.parametrize(("mode", "beta"), [("HOST", -1), ("ZERO", 0)])
def test_a_vector_of_alphas(api, mode, beta):
    problem, alphas = Problem(api), random("f", M)
    product = problem.product(POINTER_MODE=f"CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_{mode}")
    problem.run(product, alpha=Device(api, alphas, "f"))
    problem.d.assert_holds(problem.wanted(alphas[:, None], beta))


def test_without_c_and_in_place(api):
    problem = Problem(api)
    product = problem.product()
    problem.run(product, c=(None, None), beta=np.array(0, "f")).assert_holds(problem.wanted(2, 0))
    problem.run(product, c=problem.d.given, beta=np.array(1, "f"))
    problem.d.assert_holds(problem.wanted(4, 0))
    with invalid():
        problem.run(product, c=(None, None))


@pytest.mark.parametrize("size", [(0, N, K), (M, N, 0), (1, 1, 1), (M, 1, K), (33, 7, 129)])
def test_sizes(api, size):
    problem = Problem(api, size=size)
    product = problem.product()
    problem.run(product, algo=problem.search(product))
    if size[0]:
        problem.d.assert_holds(problem.wanted())


def test_each_algorithm_found_and_with_less_workspace(api):
    product, size = Problem(api).product(), 1 << 20
    workspace = Device(api, np.zeros(size), "b"), size
    results = Problem(api).search(product, size, most=3)
    for at, given in itertools.product(range(len(results)), [workspace, (None, 0)]):
        problem = Problem(api)
        problem.run(product, algo=results[at:], workspace=given).assert_holds(problem.wanted())


def test_an_algorithm_of_another_problem(api):
    problem, other = Problem(api), Problem(api, "ff", "TN", size=(8, 8, 8))
    product = problem.product(EPILOGUE="CUBLASLT_EPILOGUE_RELU")
    problem.run(product, algo=other.search(other.product())).assert_holds(problem.wanted().clip(0))


def test_a_search_by_hand(api):
    problem, algo, result = Problem(api), np.zeros(8, "l"), np.ones(1, RESULT)
    types = api.handle, "CUBLAS_COMPUTE_32F", "CUDA_R_32F", *["CUDA_R_16F"] * 4
    ids, count, size = np.zeros(4, "i"), np.zeros(1, "i"), np.ones(1, "l")
    api.cublasLtMatmulAlgoGetIds(*types, len(ids), ids, count)
    assert count[0] == 1
    api.cublasLtMatmulAlgoInit(*types, 21, algo)
    api.cublasLtMatmulAlgoCapGetAttribute(algo, "CUBLASLT_ALGO_CAP_TILE_IDS", None, 0, size)
    assert size[0] == 0
    assert api.get("MatmulAlgoCap", algo, "CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT") == 1
    api.set("MatmulAlgoConfig", algo, "CUBLASLT_ALGO_CONFIG_TILE_ID", 15)
    for name, value in ("ID", 21), ("TILE_ID", 15), ("SPLITK_NUM", 1):
        assert api.get("MatmulAlgoConfig", algo, f"CUBLASLT_ALGO_CONFIG_{name}") == value
    product = problem.product()
    api.cublasLtMatmulAlgoCheck(api.handle, product, *problem.layouts, algo, result)
    assert (result["state"], result["workspace"]) == (0, 0)
    problem.run(product, algo=algo).assert_holds(problem.wanted())


def test_a_handle_of_cublas_and_a_stream(api):
    # Making a real one costs seconds, and only its address is used.
    problem, foreign = Problem(api), np.zeros(1)
    problem.run(problem.product(), handle=foreign, stream=api.create("cudaStreamCreate"))
    problem.d.assert_holds(problem.wanted())


@pytest.mark.mock
def test_what_is_kept_between_calls(api):
    problem, objects = Problem(api), in_mock("objects")
    product, handle = problem.product(), api.create("cublasLtCreate")
    algo, searches = problem.search(product), in_mock("searches")
    used = []
    for stream in [None, api.create("cudaStreamCreate")] * 2:
        problem.run(product, handle=handle, algo=algo, stream=stream)
        used.append(in_mock("last_handle", ctypes.c_void_p))
    assert used[0] == used[2] != used[1] == used[3]
    assert in_mock("searches") == searches
    api.cublasLtDestroy(handle)
    assert in_mock("objects") == objects


def test_in_a_graph(api):
    problem, stream = Problem(api), api.create("cudaStreamCreate")
    problem.run(problem.product(), beta=np.array(0, "f"))
    on_device = problem.product(POINTER_MODE="CUBLASLT_POINTER_MODE_DEVICE")
    one, graph = Device(api, [1], "f"), np.zeros(1, "l")
    api.cudaStreamBeginCapture(stream, 0)
    problem.run(problem.product(), stream=stream)
    with refused():
        problem.run(on_device, alpha=one, beta=one, stream=stream)
    api.cudaStreamEndCapture(stream, graph)
    api.cudaGraphLaunch(api.create("cudaGraphInstantiateWithFlags", graph[0], 0), stream)
    problem.d.assert_holds(problem.wanted())


@pytest.mark.parametrize(
    ("orders", "attributes"),
    [
        ("CCC", {"EPILOGUE": "CUBLASLT_EPILOGUE_RELU_AUX"}),
        ("CCC", {"EPILOGUE": "CUBLASLT_EPILOGUE_DRELU"}),
        ("CCC", {"EPILOGUE": "CUBLASLT_EPILOGUE_BIAS", "BIAS_BATCH_STRIDE": M}),
        ("CCC", {"EPILOGUE": "CUBLASLT_EPILOGUE_BGRADB"}),
        ("RRR", {"EPILOGUE": "CUBLASLT_EPILOGUE_BIAS"}),
        ("CCC", {"POINTER_MODE": "CUBLASLT_POINTER_MODE_DEVICE_VECTOR"}),
        ("CCC", {"FILL_MODE": "CUBLAS_FILL_MODE_LOWER"}),
        ("CCC", {"A_SCALE_MODE": "CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0"}),
        ("CCC", {"A_SCALE_POINTER": 256}),
    ],
)
def test_what_would_give_other_numbers_is_refused(api, orders, attributes):
    problem = Problem(api, orders=orders, batch=(2,))
    with refused():
        problem.run(problem.product(**attributes))
    assert not problem.d.get().any()


def test_fp8_is_refused_where_no_kernel_has_nvidias_format(api):
    problem = Problem(api, "bf", "TN")
    for matrix in problem.a, problem.b:
        matrix.set("TYPE", "CUDA_R_8F_E4M3")
    with refused():
        problem.search(problem.product())
    with refused():
        problem.run(problem.product())


def test_bad_problems(api):
    problem = Problem(api, "bb", "TN")
    with refused():
        problem.run(problem.product("32I"), alpha=np.array(0.5, "f"))
    with invalid():
        problem.run(api.product("32I"))  # The sizes fit only if A is transposed.
    problem.a.set("LD", 3, "l")
    with invalid():
        problem.run(problem.product("32I"))
    problem.a.set("ORDER", "CUBLASLT_ORDER_COL32")
    with refused():
        problem.run(problem.product("32I"))
