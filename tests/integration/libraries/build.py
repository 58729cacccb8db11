"""Build the libraries that calls.py loads, with the nvcc on PATH: `build.py FOLDER [FLAG...]`.

Each exports every function and constant in the name tables, as CUDA's headers declare it.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import tables

HERE = Path(__file__).resolve().parent
LINKS = ["-lcublas", "-lcufft", "-lcusparse", "-lcusolver", "-lcurand"]
HEADERS = ["cublas_v2.h", "cufft.h", "cufftXt.h", "cusparse.h", "curand.h"]
HEADERS += ["cusolverDn.h", "cusolverSp.h", "cusolverRf.h"]
OVERLOADED = {
    "cublasGemmEx": "GEMM_PLAIN",
    "cublasGemmBatchedEx": "GEMM_BATCHED",
    "cublasGemmStridedBatchedEx": "GEMM_STRIDED",
}
OTHERS = """
OVERLOAD("cudaMalloc", cudaError_t, cudaMalloc, void**, size_t)
FUNCTION(cudaFree) FUNCTION(cudaMemcpy) FUNCTION(cudaDeviceSynchronize)
FUNCTION(cudaStreamCreate) FUNCTION(cudaStreamDestroy)
CONSTANT(cudaMemcpyHostToDevice) CONSTANT(cudaMemcpyDeviceToHost) CONSTANT(CUDART_VERSION)
CONSTANT(MAJOR_VERSION) CONSTANT(MINOR_VERSION) CONSTANT(PATCH_LEVEL)
CONSTANT(CUBLAS_VERSION) CONSTANT(CUFFT_VERSION) CONSTANT(CUSPARSE_VERSION)
CONSTANT(CUSOLVER_VERSION) CONSTANT(CURAND_VERSION)
CONSTANT(CUDA_R_8I) CONSTANT(CUDA_R_32I) CONSTANT(CUDA_R_16F) CONSTANT(CUDA_R_16BF)
CONSTANT(CUDA_R_32F) CONSTANT(CUDA_R_64F) CONSTANT(CUDA_C_16F) CONSTANT(CUDA_C_32F)
CONSTANT(CUDA_C_64F)
"""


def includes(headers):
    return "".join(f"#include <{header}>\n" for header in headers)


def exports(rows):
    for row in rows:
        if row.cuda in OVERLOADED:
            yield f"GEMM_EX({row.cuda}, {OVERLOADED[row.cuda]})"
        elif tables.is_function(row):
            yield f"FUNCTION({row.cuda})"
        elif tables.is_constant(row):
            yield f"CONSTANT({row.cuda})"


def conversions(rows):
    """Not every status can be provoked, so the functions that convert them are exported too."""
    for row in rows:
        if row.treatment == "enum" and "Status" in row.cuda:
            yield f'OVERLOAD("from_rocm_{row.cuda}", int, hipbuild_from_rocm_{row.cuda}, int)\n'


def build(path, headers, rows, others, flags):
    lines = "\n".join(exports(rows))
    source = path.with_suffix(".cpp")
    source.write_text(
        f'{includes(headers)}#include "exports.h"\n'
        f"static const Export exports[] = {{\n{lines}\n{others}{{}}}};\n"
        'extern "C" const void* first_export() { return exports; }\n'
    )
    options = ["-std=c++17", "-w", "-shared", "-Xcompiler", "-fPIC", f"-I{HERE}", *flags]
    subprocess.run(["nvcc", *options, source, *LINKS, "-o", path.with_suffix(".so")], check=True)


def in_nvidias_toolkit(rows, folder, flags):
    """Later toolkits lack some names of CUDA 11 and 12, and a few are declared but not defined."""
    (folder / "all.cpp").write_text(includes(HEADERS))
    declared = words_from("nvcc", "-E", "-Xcompiler", "-dD", folder / "all.cpp")
    rows = [row for row in rows if row.cuda in declared]
    build(folder / "all", HEADERS, rows, "", flags)
    undefined = words_from("ldd", "-r", folder / "all.so")
    return [row for row in rows if row.cuda not in undefined]


def words_from(*command):
    return set(re.findall(r"\w+", subprocess.check_output(command, text=True)))


def main(folder, *flags):
    folder = Path(folder)
    rows, others = tables.rows(), OTHERS
    if os.environ.get("CHECKS_ON_NVIDIA"):
        rows = in_nvidias_toolkit(rows, folder, flags)
    else:
        build(
            folder / "port", HEADERS, rows, OTHERS, ["-DUSE_ROCM", "-DHIPBUILD_USE_HIPRAND", *flags]
        )
        rows = [row for row in rows if row.treatment != "differs"]
        others += "".join(conversions(rows))
    build(folder / "plain", HEADERS, rows, others, flags)
    statuses = [row for row in rows if row.cuda.startswith("CUBLAS_STATUS")]
    build(folder / "legacy", ["cublas.h"], tables.rows(tables.LEGACY) + statuses, "", flags)


if __name__ == "__main__":
    main(*sys.argv[1:])
