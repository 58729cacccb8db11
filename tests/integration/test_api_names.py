"""Every name in the tables, put to the installed ROCm's compilers and libraries."""

import re

import pytest
from support import ROCM, ROCM_MAJOR, nvcc, write

from hipbuild.components.names import rows
from hipbuild.toolkit.aliases import alias_headers

RUNTIME = {"runtime": "cuda_runtime.h", "driver": "cuda.h", "complex": "cuComplex.h"}
LIBRARIES = {
    "nvrtc": "nvrtc.h",
    "cublas": "cublas_v2.h",
    "cublas_v2": "cublas_v2.h",
    "curand": "curand.h",
    "cufft": "cufft.h",
    "cusparse": "cusparse.h",
    "cusolver": "cusolverDn.h",
}
DEVICE_LIBRARIES = {"curand_kernel": "curand_mtgp32_host.h"}
# What ROCm declares only for C++: hipfftXt.h, and on ROCm 5 surfaces.
CXX_ONLY = re.compile(
    r"cufft(Xt|Callback)|CUFFT_(XT|CB|COPY|FORMAT)|cuda((Lib)?Xt|\w+SurfaceObject)"
)
LINK = ["-lcuda", "-lnvrtc", "-lcublas", "-lcurand", "-lcufft", "-lcusparse", "-lcusolver"]
STRICT = ["-Xcompiler", "-Wall,-Wextra,-Werror,-Wno-deprecated-declarations"]
# The tables are made from this version, so it must have everything.
IS_REFERENCE = bool(ROCM) and ROCM.version >= (7, 2)


def table(name):
    """The rows that the installed ROCm should have: on an older one, those that it declares."""
    found = [tuple(map(bytes.decode, row)) for row in rows(name)]
    if IS_REFERENCE:
        return found
    text = "".join(path.read_text(errors="replace") for path in ROCM.include.glob("hip*/**/*.h"))
    if ROCM_MAJOR < 6:  # This also holds HIP's headers for NVIDIA.
        text = "".join(path.read_text(errors="replace") for path in ROCM.include.glob("hip/*.h"))
    words = set(re.findall(r"\w+", re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", text)))
    generated = alias_headers(ROCM.include)[f"hipbuild/aliases/{name}.h"]
    refused = set(re.findall(r"HIPBUILD_REFUSE\((\w+)", generated))
    return [row for row in found if row[2] in words | {"-"} and row[0] not in refused]


def uses(tables, is_c):
    """A file that uses each name as what it is. In C, the linker must also find each function."""
    lines = [f"#include <{header}>" for header in tables.values()]
    for name in tables:
        for number, (cuda, treatment, _, detail) in enumerate(table(name)):
            own = f"{name}_{number}"
            if treatment in ("refuse", "missing", "adapt", "tag", "differs"):
                continue
            if is_c and ("__half" in detail or CXX_ONLY.match(cuda)):
                continue
            if detail == "type" or treatment in ("typedef", "handle"):
                lines.append(f"{cuda}* {own};")
            elif detail in ("struct", "union", "enum"):
                lines.append(f"{detail if is_c else ''} {cuda}* {own};")
            elif treatment == "enum":
                lines.append(f"{'enum' if is_c and cuda[-2:] != '_t' else ''} {cuda}* {own};")
            elif detail == "value" or treatment in ("status", "member") or detail.startswith("("):
                lines.append(f"int {own} = sizeof({cuda});")
            elif not is_c:
                lines.append(f"namespace {own} {{ using ::{cuda}; }}")
            elif detail != "inline":
                lines.append(f"void* {own} = (void*){cuda};")
    return "\n".join(lines) + "\n"


@pytest.mark.core
def test_runtime_and_driver_names(tmp_path):
    text = uses(RUNTIME, is_c=False)
    assert text.count("\n") > 1000
    files = {"c.c": uses(RUNTIME, is_c=True) + "int main(void) { return 0; }"}
    write(tmp_path, files | {"host.cpp": text, "kernels.cu": text})
    # Before 7, ROCm declares a few functions that its library lacks.
    nvcc("c.c", "-lcuda" if ROCM_MAJOR >= 7 else "-c", *STRICT, cwd=tmp_path)
    nvcc("-c", "host.cpp", "kernels.cu", "-std=c++11", *STRICT, cwd=tmp_path)


def test_library_names(tmp_path):
    text = uses(LIBRARIES | DEVICE_LIBRARIES, is_c=False)
    text += "#include <nccl.h>\n" * (ROCM_MAJOR >= 7)  # Debian has no RCCL for 6.4.
    files = {
        "c.c": uses(LIBRARIES, is_c=True) + "int main(void) { return 0; }",
        "legacy.c": uses({"cublas_legacy": "cublas.h"}, is_c=True),
    }
    write(tmp_path, files | {"host.cpp": text, "kernels.cu": text})
    nvcc(*files, *LINK, *STRICT, cwd=tmp_path)
    nvcc("-c", "host.cpp", "kernels.cu", *STRICT, cwd=tmp_path)
    nvcc("-c", "c.c", "host.cpp", "-DUSE_ROCM", *STRICT, cwd=tmp_path)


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
