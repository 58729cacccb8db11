"""NVIDIA's libraries that have no stand-in.

The toolkit holds no header of theirs, so that a build which looks for one does without.
"""

from hipbuild.components.model import Component, with_static


def _absent(
    title: str,
    nearest: str,
    links: str,
    headers: str,
    opened_as: str = "",
    *,
    symbols: str = "",
    starts: str = "",
) -> Component:
    """A link name that ends in `+` also has a static form."""
    forms = (with_static(name[:-1]) if name[-1] == "+" else [name] for name in links.split())
    return Component(
        title,
        nearest,
        is_absent=True,
        headers=tuple(headers.split()),
        links=tuple(name for names in forms for name in names),
        opened_as=opened_as,
        symbols=symbols,
        entry_points=tuple(starts.split()),
    )


_CUDNN_PARTS = """adv cnn graph heuristic ops engines_precompiled engines_runtime_compiled
    adv_infer adv_train cnn_infer cnn_train ops_infer ops_train"""
_NPP_PARTS = "c ial icc icom idei if ig im ist isu itc s"

RECORDS = [
    _absent(
        "cuDNN",
        "MIOpen",
        " ".join(["cudnn+", *(f"cudnn_{part}+" for part in _CUDNN_PARTS.split())]),
        "cudnn",
        r"cudnn\w*",
        starts="cudnnCreate cudnnGetVersion cudnnCreateTensorDescriptor",
    ),
    _absent("cuBLASXt", "hipBLAS", "nvblas", "cublasXt.h nvblas.h", symbols="cublasXt"),
    _absent(
        "cuSPARSELt",
        "hipSPARSELt",
        "cusparseLt+",
        "cusparseLt.h",
        "cusparseLt",
        starts="cusparseLtInit",
    ),
    _absent(
        "cuSOLVERMg",
        "hipSOLVER",
        "cusolverMg",
        "cusolverMg.h",
        "cusolverMg",
        starts="cusolverMgCreate",
    ),
    _absent("cuDSS", "hipSOLVER", "cudss+", "cudss", "cudss", starts="cudssCreate"),
    _absent(
        "cuFFTW",
        "hipFFTW",
        "cufftw+",
        "cufftw.h",
        "cufftw",
        symbols="fftwf?_",
        starts="fftw_execute fftwf_execute",
    ),
    _absent(
        "cuTENSOR",
        "hipTensor",
        "cutensor+ cutensorMg+",
        "cutensor",
        "cutensor",
        starts="cutensorCreate cutensorInit cutensorMgCreate",
    ),
    _absent(
        "cuFile",
        "hipFile",
        "cufile+ cufile_rdma+",
        "cufile.h",
        "cufile",
        symbols="cuFile",
        starts="cuFileDriverOpen cuFileHandleRegister",
    ),
    _absent(
        "CUPTI",
        "ROCprofiler-SDK",
        "cupti+ nvperf_host+ nvperf_target pcsamplingutil checkpoint",
        "cupti nvperf_",
        "cupti",
        symbols="cupti|NVPW_",
        starts="cuptiSubscribe cuptiActivityEnable cuptiProfilerInitialize NVPW_InitializeHost",
    ),
    _absent(
        "NPP",
        "RPP",
        " ".join(f"npp{part}+" for part in _NPP_PARTS.split()),
        "npp",
        "npp[a-z]+",
        symbols="npp[is]?[A-Z]",
        starts="nppGetLibVersion nppGetStreamContext",
    ),
    _absent(
        "nvJPEG",
        "rocJPEG",
        "nvjpeg+ nvjpeg2k+",
        "nvjpeg",
        "nvjpeg",
        starts="nvjpegCreate nvjpegCreateEx nvjpegCreateSimple nvjpeg2kCreateSimple",
    ),
    _absent(
        "NVDEC",
        "rocDecode",
        "nvcuvid",
        "nvcuvid.h cuviddec.h",
        "nvcuvid",
        symbols="cuvid",
        starts="cuvidCreateDecoder",
    ),
    _absent(
        "NVENC",
        "VA-API",
        "nvidia-encode",
        "nvEncodeAPI.h",
        symbols="NvEncodeAPI",
        starts="NvEncodeAPICreateInstance",
    ),
    _absent("nvCOMP", "hipCOMP", "nvcomp+", "nvcomp.h nvcomp/", "nvcomp"),
    _absent(
        "NVSHMEM",
        "rocSHMEM",
        "nvshmem nvshmem_host nvshmem_device",
        "nvshmem",
        symbols="nvshmem[ix]?_",
    ),
    _absent(
        "TensorRT",
        "MIGraphX",
        "nvinfer+ nvinfer_plugin+ nvinfer_lean nvinfer_dispatch nvonnxparser+ nvparsers",
        "NvInfer NvOnnx",
        "nvinfer",
        symbols="createInfer|createNvOnnx|initLibNvInfer|getInferLib",
        starts="createInferBuilder_INTERNAL createInferRuntime_INTERNAL",
    ),
    _absent("OptiX", "HIP RT", "nvoptix", "optix", symbols="optix"),
    _absent("libNVVM", "Comgr", "nvvm", "nvvm.h", "nvvm", starts="nvvmCreateProgram"),
    _absent("nvFatbin", "Comgr", "nvfatbin+", "nvFatbin.h", symbols="nvFatbin"),
    _absent("cu++filt", "abi::__cxa_demangle", "cufilt", "nv_decode.h", symbols="__cu_demangle"),
]
