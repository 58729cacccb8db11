"""NVIDIA's libraries that have no stand-in.

The toolkit holds no header of theirs, so that a build which looks for one does without.
"""

from hipbuild.components.model import Component, with_static


def _absent(title: str, nearest: str, links: str, headers: str, opened_as: str = "") -> Component:
    return Component(
        title,
        nearest,
        is_absent=True,
        headers=tuple(headers.split()),
        links=tuple(links.split()),
        opened_as=opened_as,
    )


_NPP = "nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps"

RECORDS = [
    # cuBLAS needs this beside it, so builds link it without calling it.
    _absent("cuBLASLt", "hipBLASLt", "", "cublasLt.h", "cublasLt")._replace(
        empty_links=with_static("cublasLt")
    ),
    _absent("cuDNN", "MIOpen", "cudnn cudnn_static", "cudnn", r"cudnn\w*"),
    _absent("cuBLASXt", "hipBLAS", "nvblas", "cublasXt.h nvblas.h"),
    _absent(
        "cuSPARSELt", "hipSPARSELt", "cusparseLt cusparseLt_static", "cusparseLt.h", "cusparseLt"
    ),
    _absent("cuSOLVERMg", "hipSOLVER", "cusolverMg", "cusolverMg.h", "cusolverMg"),
    _absent("cuFFTW", "hipFFTW", "cufftw cufftw_static", "cufftw.h", "cufftw"),
    _absent("cuTENSOR", "hipTensor", "cutensor cutensor_static", "cutensor", "cutensor"),
    _absent("cuFile", "hipFile", "cufile cufile_static", "cufile.h", "cufile"),
    _absent("CUPTI", "ROCprofiler-SDK", "cupti cupti_static", "cupti", "cupti"),
    _absent("NVML", "AMD SMI", "nvidia-ml", "nvml.h", "nvidia-ml"),
    _absent("NPP", "RPP", _NPP, "npp", "npp[a-z]+"),
    _absent("nvJPEG", "rocJPEG", "nvjpeg nvjpeg_static", "nvjpeg", "nvjpeg"),
    _absent("NVDEC", "rocDecode", "nvcuvid", "nvcuvid.h cuviddec.h", "nvcuvid"),
    _absent("NVSHMEM", "rocSHMEM", "nvshmem nvshmem_host nvshmem_device", "nvshmem"),
    _absent(
        "TensorRT", "MIGraphX", "nvinfer nvinfer_plugin nvonnxparser", "NvInfer NvOnnx", "nvinfer"
    ),
    _absent("OptiX", "HIP RT", "nvoptix", "optix"),
]
