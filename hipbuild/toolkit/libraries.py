"""CUDA's libraries by link name, and what stands in for each."""

from __future__ import annotations

from typing import NamedTuple


class Library(NamedTuple):
    rocm: str | None  # Link name; None where an empty archive is enough.
    package: str
    headers: tuple[str, ...] = ()  # CUDA headers whose use implies this library.


def _provided(rocm: str, amd: str, debian: str, *headers: str) -> Library:
    return Library(rocm, f"{amd} (AMD's repositories) or {debian} (Debian, Ubuntu)", headers)


_HIP = ("amdhip64", "hip-dev", "libamdhip64-dev")
_EMPTY = Library(None, "hipbuild")

_SHARED = {
    "cudart": _provided(*_HIP, "cuda_runtime.h", "cuda_runtime_api.h"),
    "cuda": _provided(*_HIP, "cuda.h"),
    "nvrtc": _provided("hiprtc", "hip-dev", "libamdhip64-dev", "nvrtc.h"),
    "cublas": _provided(
        "hipblas", "hipblas-dev", "libhipblas-dev", "cublas_v2.h", "cublas.h", "cublas_api.h"
    ),
    "curand": _provided("hiprand", "hiprand-dev", "libhiprand-dev", "curand.h"),
    "cufft": _provided("hipfft", "hipfft-dev", "libhipfft-dev", "cufft.h", "cufftXt.h"),
    "cusparse": _provided(
        "hipsparse", "hipsparse-dev", "libhipsparse-dev", "cusparse.h", "cusparse_v2.h"
    ),
    "cusolver": _provided(
        "hipsolver",
        "hipsolver-dev",
        "libhipsolver-dev",
        "cusolverDn.h",
        "cusolverSp.h",
        "cusolverRf.h",
    ),
    "nccl": _provided("rccl", "rccl-dev", "librccl-dev", "nccl.h"),
}

LIBRARIES: dict[str, Library] = {
    **_SHARED,
    # ROCm ships no archives, so the static flavours stand for the shared libraries too.
    **{
        f"{name}_static": library._replace(headers=())
        for name, library in _SHARED.items()
        if name != "cuda"
    },
    "cufft_static_nocallback": _SHARED["cufft"]._replace(headers=()),
    # What NVIDIA's libraries need beside them, and builds therefore name.
    **dict.fromkeys(
        (
            "cublasLt",
            "cublasLt_static",
            "cudadevrt",
            "culibos",
            "cusolver_lapack_static",
            "cusolver_metis_static",
            "nvJitLink",
            "nvJitLink_static",
            "nvptxcompiler_static",
            "nvrtc-builtins",
            "nvrtc-builtins_static",
            "nvToolsExt",
        ),
        _EMPTY,
    ),
}

# Link names with no stand-in, and what to do.
UNAVAILABLE: dict[str, str] = {
    "cudnn": "Build without cuDNN, or port those calls to MIOpen.",
}
