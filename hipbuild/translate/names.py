"""CUDA's API names and what becomes of each. tools/generate_names writes the tables.

A row is a CUDA name, its treatment, the nearest HIP name or "-", and a detail:

    rename   The HIP name does the same. The detail is what the name is: a function, an inline
             function or template, a value, a type, or the tag of a struct, union or enum.
             For a status, it is the constant to use with a ROCm that lacks the name.
    tag      Likewise, for a struct that projects declare themselves to avoid an #include.
    enum     An enum that ROCm numbers otherwise. The detail says whether the two sets of numbers
             are distinct or overlapping, and what the statuses that only ROCm has become.
    typedef  Another name for the enum in the detail.
    member   A member of one: the enum, CUDA's number, and for a status the constant as above.
    handle   An integer where ROCm has a pointer, converted like an enum but by code in api/.
    convert  A function with such an enum or handle in its prototype (the detail, "@" for its name).
    adapt    Written by hand in the toolkit's include/hipbuild/api/. With a prototype as its detail,
             it was written for ROCm's enums, and is wrapped to convert them.
    differs  A function or type of cuRAND whose HIP namesake gives other random numbers.
    bind     Declared with CUDA's types (the detail) for HIP's symbol; enums are converted.
    wrap     Defined by the detail.
    define   A macro for the detail, such as the number of a status that ROCm never returns.
    status   A member of CUresult, with its value.
    refuse   A function with no counterpart.
    missing  A type or value with no counterpart.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

# Each table, and the library that users know it as.
TABLES = {
    "runtime": "the CUDA runtime API",
    "driver": "the CUDA driver API",
    "nvrtc": "NVRTC",
    "nvtx": "NVTX",
    "complex": "cuComplex",
    "cublas": "cuBLAS",
    "cublas_legacy": "cuBLAS",
    "cublas_v2": "cuBLAS",
    "curand": "cuRAND",
    "curand_kernel": "cuRAND",
    "cufft": "cuFFT",
    "cusparse": "cuSPARSE",
    "cusolver": "cuSOLVER",
    "nccl": "NCCL",
}

# Builds keep these, because the toolkit's headers define them.
_NUMBER_NAMES = {
    **{
        f"{prefix}nv_bfloat16{suffix}": f"__hip_bfloat16{suffix}"
        for prefix in ("", "__")
        for suffix in ("", "2", "_raw", "2_raw")
    },
    **{
        f"__nv_{name}": f"__hip_{name}"
        for width in ("fp8", "fp8x2", "fp8x4")
        for name in (f"{width}_e4m3", f"{width}_e5m2", f"{width}_storage_t")
    },
    **{
        f"__nv_{name}": f"__hip_{name}"
        for name in (
            "fp8_interpretation_t",
            "saturation_t",
            "cvt_fp8_to_halfraw",
            "cvt_fp8x2_to_halfraw2",
            *(f"cvt_{kind}_to_fp8" for kind in ("float", "double", "halfraw", "bfloat16raw")),
            *(f"cvt_{kind}2_to_fp8x2" for kind in ("float", "double", "halfraw", "bfloat16raw")),
        )
    },
    **{f"__NV_{name}": f"__HIP_{name}" for name in ("E4M3", "E5M2", "NOSAT", "SATFINITE")},
}

# ROCm's headers, and those of CUDA that each replaces.
_HEADERS = {
    "hip/hip_runtime.h": "cuda.h cuda_runtime.h device_launch_parameters.h device_functions.h",
    "hip/hip_runtime_api.h": "cuda_runtime_api.h cuda_profiler_api.h builtin_types.h"
    " driver_types.h",
    "hip/hip_vector_types.h": "vector_types.h vector_functions.h",
    "hip/channel_descriptor.h": "channel_descriptor.h",
    "hip/library_types.h": "library_types.h",
    "hip/hip_texture_types.h": "texture_types.h cuda_texture_types.h",
    "hip/hip_gl_interop.h": "cuda_gl_interop.h",
    "hip/hip_math_constants.h": "math_constants.h",
    "hip/hip_complex.h": "cuComplex.h",
    "hip/hip_fp16.h": "cuda_fp16.h",
    "hip/hip_bf16.h": "cuda_bf16.h",
    "hip/hip_fp8.h": "cuda_fp8.h",
    "hip/hip_cooperative_groups.h": "cooperative_groups.h",
    "hip/hiprtc.h": "nvrtc.h",
    "hipblas/hipblas.h": "cublas.h cublas_api.h cublas_v2.h",
    "hipcub/hipcub.hpp": "cub/cub.cuh",
    "hipfft/hipfft.h": "cufft.h",
    "hipfft/hipfftXt.h": "cufftXt.h",
    "hiprand/hiprand.h": "curand.h",
    "hiprand/hiprand_kernel.h": "curand_kernel.h",
    "hiprand/hiprand_mtgp32_host.h": "curand_mtgp32_host.h",
    "hipsolver/hipsolver.h": "cusolver_common.h cusolverDn.h cusolverRf.h cusolverSp.h",
    "hipsparse/hipsparse.h": "cusparse.h cusparse_v2.h",
    "rccl/rccl.h": "nccl.h",
    "roctracer/roctx.h": "nvToolsExt.h nvtx3/nvToolsExt.h",
}
_CUB_PARTS = {
    "block": "adjacent_difference discontinuity exchange histogram load merge_sort radix_rank"
    " radix_sort reduce scan shuffle store",
    "device": "adjacent_difference histogram merge_sort partition radix_sort reduce"
    " run_length_encode scan segmented_radix_sort segmented_reduce segmented_sort select",
    "warp": "exchange load merge_sort reduce scan store",
}


class Row(NamedTuple):
    cuda: str
    treatment: str
    hip: str = "-"
    detail: str = "-"


def rows(table: str) -> Iterator[tuple[bytes, ...]]:
    with open(os.path.join(os.path.dirname(__file__), "tables", f"{table}.tsv"), "rb") as file:
        cells = iter(file.read().replace(b"\n", b"\t").split(b"\t"))
    return zip(cells, cells, cells, cells, strict=False)


@cache
def build_names() -> Mapping[bytes, bytes]:
    """The renames of a build, which leaves every other name to the toolkit's headers."""
    return {
        cuda: hip
        for table in TABLES
        for cuda, treatment, hip, _ in rows(table)
        if treatment in (b"rename", b"tag")
    }


@cache
def export_names() -> Mapping[bytes, bytes]:
    """The nearest HIP name for each that has one, for source that is to do without the toolkit."""
    names = {cuda: hip for table in TABLES for cuda, _, hip, _ in rows(table) if hip != b"-"}
    return names | {cuda.encode(): hip.encode() for cuda, hip in _NUMBER_NAMES.items()}


@cache
def export_headers() -> Mapping[bytes, bytes]:
    """The ROCm header for each of CUDA's."""
    headers = {cuda: hip for hip, names in _HEADERS.items() for cuda in names.split()}
    for level, parts in _CUB_PARTS.items():
        for part in parts.split():
            headers[f"cub/{level}/{level}_{part}.cuh"] = f"hipcub/{level}/{level}_{part}.hpp"
    return {cuda.encode(): hip.encode() for cuda, hip in headers.items()}


@cache
def unsupported_names() -> Mapping[bytes, str]:
    """The API names that have no counterpart, and the library of each."""
    return {
        cuda: library
        for table, library in TABLES.items()
        for cuda, treatment, _, _ in rows(table)
        if treatment in (b"refuse", b"missing")
    }
