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
        "cusolver_common.h",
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

# NVIDIA's other libraries: the name, AMD's nearest, link names, and how their headers start.
# The toolkit holds no file of theirs, so that a build which looks for one does without.
_OTHERS = (
    ("cuDNN", "MIOpen", "cudnn cudnn_static", "cudnn"),
    ("cuBLASLt", "hipBLASLt", "", "cublasLt.h"),
    ("cuBLASXt", "hipBLAS", "nvblas", "cublasXt.h nvblas.h"),
    ("cuSPARSELt", "hipSPARSELt", "cusparseLt cusparseLt_static", "cusparseLt.h"),
    ("cuSOLVERMg", "hipSOLVER", "cusolverMg", "cusolverMg.h"),
    ("cuFFTW", "hipFFTW", "cufftw cufftw_static", "cufftw.h"),
    ("cuTENSOR", "hipTensor", "cutensor cutensor_static", "cutensor"),
    ("cuFile", "hipFile", "cufile cufile_static", "cufile.h"),
    ("CUPTI", "ROCprofiler-SDK", "cupti cupti_static", "cupti"),
    ("NVML", "AMD SMI", "nvidia-ml", "nvml.h"),
    ("NPP", "RPP", "nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps", "npp"),
    ("nvJPEG", "rocJPEG", "nvjpeg nvjpeg_static", "nvjpeg"),
    ("NVDEC", "rocDecode", "nvcuvid", "nvcuvid.h cuviddec.h"),
    ("NVSHMEM", "rocSHMEM", "nvshmem nvshmem_host nvshmem_device", "nvshmem"),
    ("TensorRT", "MIGraphX", "nvinfer nvinfer_plugin nvonnxparser", "NvInfer NvOnnx"),
    ("OptiX", "HIP RT", "nvoptix", "optix"),
)


def _remedy(name: str, nearest: str) -> str:
    return f"{name} exists only for NVIDIA GPUs. Build without it, or port its calls to {nearest}."


# Link names with no stand-in, and what to do.
UNAVAILABLE: dict[str, str] = {
    link: _remedy(name, nearest) for name, nearest, links, _ in _OTHERS for link in links.split()
}


def missing_header(header: str) -> str | None:
    """Say what to do about a header that was not found, if it is one of NVIDIA's."""
    for name, nearest, _, starts in _OTHERS:
        if header.startswith(tuple(starts.split())):
            return _remedy(name, nearest)
    return None
