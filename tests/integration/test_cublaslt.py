"""cuBLASLt on hipBLASLt and on a mock of it, against NumPy. The checks are in cublaslt/."""

import re
import sys
from pathlib import Path

import pytest
from support import ARCH, ROCM, ROCM_MAJOR, nvcc, run, simulate, write

from hipbuild.components import names

CHECKS = Path(__file__).with_name("cublaslt")
FILE = f"libhipblaslt.so.{int(ROCM_MAJOR >= 7)}"
VERSION = "12.9"
USED = re.compile(
    r"cublasLt|CUBLAS(LT)?_(?!MATMUL_TILE)|CUDA_R_|cudaMemcpy(Default)?$"
    r"|cuda(Malloc|Stream(Create|BeginCapture|EndCapture)|Graph(Launch|InstantiateWithFlags))$"
)


def exported():
    tables = "runtime", "cublas", "cublaslt"
    rows = [row for table in tables for row in names.rows(table, names.version_number(VERSION))]
    return [row for row in rows if USED.match(row.cuda) and not row.is_type]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Every name's value or address, from C and from a port in C++, and the mock."""
    text = "#include <cuda_runtime.h>\n#include <cublasLt.h>\n"
    for row in exported():
        typed = f"({row.prototype.replace('@', '(*)')})" if "DEFAULT(" not in row.detail else ""
        text += f"long value_{row.cuda} = (long){typed if row.prototype else ''}{row.cuda};\n"
    # PyTorch's handle is a plain pointer.
    port = text + "cublasLtHandle_t from_torch(void* handle) { return handle; }\n"
    folder = write(tmp_path_factory.mktemp("cublaslt"), {"plain.c": text, "port.cpp": port})
    options = {"cwd": folder, "env": {"HIPBUILD_CUDA_VERSION": VERSION}}
    shared = "-shared", "-Xcompiler", "-fPIC"
    nvcc(*shared, "plain.c", "-o", "plain.so", **options)
    nvcc(*shared, "port.cpp", "-DUSE_ROCM", "-lcublasLt", "-o", "port.so", **options)
    (folder / "mock").mkdir()
    run("g++", "-shared", "-fPIC", CHECKS / "mock.cpp", "-o", folder / "mock" / FILE)
    return folder


def check(arch, built, *selection, **variables):
    env = {
        "CHECKS_FOLDER": built,
        "CHECKS_NAMES": " ".join(row.cuda for row in exported()),
        "OPENBLAS_NUM_THREADS": 1,
        "PYTEST_ADDOPTS": None,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1,
    }
    command = sys.executable, "-m", "pytest", "-q", "--tb=short", *selection
    print(simulate(arch, *command, cwd=CHECKS, env=env | variables))


def test_with_a_mock(built):
    check(ARCH, built, LD_LIBRARY_PATH=built / "mock", CHECKS_ON_MOCK=built / "mock" / FILE)


# Debian's hipBLASLt has no kernels for gfx942.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("arch", "lacking"), [("gfx90a", "DGELU_BGRAD"), ("gfx1100", "DGELU DGELU_BGRAD BGRADA BGRADB")]
)
def test_with_hipblaslt(arch, lacking, built):
    if not ROCM.library("hipblaslt"):
        pytest.skip("needs hipBLASLt, which `make test-slow` installs")
    check(arch, built, "-m", "not mock", CHECKS_WITHOUT_KERNELS=lacking)


@pytest.mark.slow
def test_a_port_may_map_the_types_and_functions_itself(tmp_path):
    if not ROCM.library("hipblaslt"):
        pytest.skip("needs hipBLASLt, which `make test-slow` installs")
    theirs = set(re.findall(r"\w+", (ROCM.include / "hipblaslt/hipblaslt.h").read_text()))
    text = "#include <hipblaslt/hipblaslt.h>\n"
    for row in names.rows("cublaslt"):
        hip = row.cuda.replace("cublas", "hipblas")
        text += f"#define {row.cuda} {hip}\n" * (hip in theirs and "Opaque" not in hip)
    text += """#include <cublasLt.h>
        hipblasStatus_t (*create)(hipblasLtMatmulPreference_t*) = cublasLtMatmulPreferenceCreate;
    """
    nvcc("-c", "port.cu", "-DUSE_ROCM", cwd=write(tmp_path, {"port.cu": text}))


def test_without_hipblaslt_only_a_search_fails_and_names_the_package(tmp_path):
    source = """#include <cublasLt.h>
        int main(void) {
          cublasLtHandle_t handle;
          cublasLtMatmulDescOpaque_t product;
          cublasLtMatrixLayoutOpaque_t m;
          cublasLtMatmulPreferenceOpaque_t preference;
          cublasLtMatmulHeuristicResult_t result;
          if (cublasLtCreate(&handle) || cublasLtMatrixLayoutInit(&m, CUDA_R_32F, 2, 2, 2) ||
              cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F) ||
              cublasLtMatmulPreferenceInit(&preference) || cublasLtLoggerSetLevel(1))
            return 1;
          for (int count = 1, turn = 0; turn < 2; turn++) {
            const cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(
                handle, &product, &m, &m, &m, &m, &preference, 1, &result, &count);
            printf("%s %d\\n", cublasLtGetStatusName(status), count);
          }
          return cublasLtDestroy(handle);
        }
    """
    # An empty file is found first, and ends the search. Its structs are smallest in 12.0.
    write(tmp_path, {"main.c": source, FILE: ""})
    nvcc("main.c", "-lcublas", "-o", "app", cwd=tmp_path, env={"HIPBUILD_CUDA_VERSION": "12.0"})
    command = "sh", "-c", "./app 2>messages"
    output = simulate(ARCH, *command, cwd=tmp_path, env={"LD_LIBRARY_PATH": tmp_path})
    assert output == "CUBLAS_STATUS_NOT_SUPPORTED 0\n" * 2
    assert (tmp_path / "messages").read_text().count("libhipblaslt-dev") == 1
