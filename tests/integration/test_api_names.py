"""Every name in the tables, put to the installed ROCm's compilers and libraries with its type."""

import re

import pytest
from name_uses import DEVICE_LIBRARIES, LIBRARIES, RUNTIME, uses
from support import ROCM, ROCM_MAJOR, compile_error, nvcc, write

from hipbuild.toolkit.aliases import alias_headers

LINK = ["-lcuda", "-lnvrtc", "-lcublas", "-lcurand", "-lcufft", "-lcusparse", "-lcusolver"]
LINK += ["-lcublasLt", "-lnvidia-ml"]
STRICT = ["-Xcompiler", "-Wall,-Wextra,-Werror,-Wno-deprecated-declarations"]
MAIN = "int main(void) { return 0; }\n"
# The tables are made from this version, so it must have everything.
IS_REFERENCE = bool(ROCM) and ROCM.version >= (7, 2)
VERSIONS = [f"12.{minor}" for minor in (0, 1, 2, 3, 4, 5, 6, 8, 9)] + [f"13.{n}" for n in range(6)]


def versions(*quick, core=None):
    marks = dict.fromkeys(VERSIONS, pytest.mark.slow) | dict.fromkeys(quick, ())
    marks |= {core: pytest.mark.core} if core else {}
    return [pytest.param(each, marks=mark) for each, mark in marks.items()]


@pytest.mark.parametrize("version", versions("12.0", "13.5", core="12.9"))
def test_runtime_and_driver_names(version, tmp_path):
    text = uses(RUNTIME, version, is_c=False)
    assert text.count("\n") > 3000
    files = {"c.c": uses(RUNTIME, version, is_c=True) + MAIN, "host.cpp": text, "kernels.cu": text}
    options = {"cwd": write(tmp_path, files), "env": {"HIPBUILD_CUDA_VERSION": version}}
    # Before 7, ROCm declares a few functions that its library lacks.
    nvcc("c.c", "-lcuda" if ROCM_MAJOR >= 7 else "-c", *STRICT, **options)
    nvcc("-c", "host.cpp", "kernels.cu", "-std=c++11", *STRICT, **options)


@pytest.mark.parametrize("version", versions("12.9"))
def test_library_names(version, tmp_path):
    text = uses(LIBRARIES | DEVICE_LIBRARIES, version, is_c=False)
    text += "#include <nccl.h>\n" * (ROCM_MAJOR >= 7)  # Debian has no RCCL for 6.4.
    files = {
        "c.c": uses(LIBRARIES, version, is_c=True) + MAIN,
        "legacy.c": uses({"cublas_legacy": "cublas.h"}, version, is_c=True),
    }
    write(tmp_path, files | {"host.cpp": text, "kernels.cu": text})
    options = {"cwd": tmp_path, "env": {"HIPBUILD_CUDA_VERSION": version}}
    nvcc(*files, *LINK, *STRICT, **options)
    nvcc("-c", "host.cpp", "kernels.cu", *STRICT, **options)


def test_a_port_has_every_name_too(tmp_path):
    files = {
        name: uses(RUNTIME | LIBRARIES, "13.5", is_c=name == "c.c", is_port=True)
        for name in ("c.c", "host.cpp")
    }
    options = {"cwd": write(tmp_path, files), "env": {"HIPBUILD_CUDA_VERSION": "13.5"}}
    nvcc("-c", *files, "-DUSE_ROCM", *STRICT, **options)


@pytest.mark.core
def test_a_wrong_type_is_noticed(tmp_path):
    text = uses({"driver": "cuda.h"}, "12.9", is_c=False)
    right = "(unsigned int) = cuInit;"
    assert right in text
    assert "cuInit" in compile_error(text.replace(right, "(int) = cuInit;"), tmp_path)


@pytest.mark.core
def test_a_project_may_supply_what_its_version_lacks(tmp_path):
    source = """#include <cuda.h>
        #if CUDA_VERSION < 12030
        typedef struct CUmemFabricHandle_st { unsigned char data[64]; } CUmemFabricHandle;
        enum { cudaGraphDependencyTypeDefault };
        #endif
        CUmemFabricHandle handle = {{cudaGraphDependencyTypeDefault}};
    """
    write(tmp_path, {"host.cpp": source, "kernels.cu": source})
    nvcc("-c", "host.cpp", "kernels.cu", cwd=tmp_path, env={"HIPBUILD_CUDA_VERSION": "12.0"})


@pytest.mark.core
def test_an_older_rocm_is_blamed_only_when_it_is_older():
    generated = alias_headers(ROCM.include)
    assert any("needs a newer ROCm" in text for text in generated.values()) != IS_REFERENCE


@pytest.mark.core
def test_small_headers(tmp_path):
    names = [name for name in alias_headers(ROCM.include) if not name.startswith("hipbuild/")]
    names = [name for name in names if not re.match("cu(rand|fft|sparse|dalib)|hiprand", name)]
    text = "".join(f"#include <{name}>\n" for name in names)
    write(tmp_path, {"c.c": text, "host.cpp": text})
    nvcc("-c", "c.c", "host.cpp", *STRICT, cwd=tmp_path)
