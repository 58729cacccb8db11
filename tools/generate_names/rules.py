"""How CUDA's names relate to ROCm's: one naming rule per family, and the exceptions."""

from __future__ import annotations

import re
from typing import NamedTuple


class Family(NamedTuple):
    table: str
    names: str  # Which of the declared names are this family's API.
    cuda_headers: tuple[str, ...]
    hip_headers: tuple[str, ...]
    # Spellings to try, in order. Case, underscores and suffixes such as _t or _v2 may differ.
    spellings: tuple[tuple[str, str], ...]


_HIP = ("hip/hip_runtime.h",)

# A name belongs to the first family that has it.
FAMILIES = (
    Family(
        "runtime",
        r"(make_)?cuda[A-Z]|CUDA_([RC]_\d|IPC)|CU\w+_st$|CUuuid|libraryPropertyType",
        ("cuda_runtime.h", "cuda_profiler_api.h"),
        _HIP,
        (
            ("cudaDevAttr", "hipDeviceAttribute"),
            ("cudaThread", "hipDevice"),
            ("cuda", "hip"),
            ("CUDA", "HIP"),
            ("CU", "ihip"),
            ("CU", "hip"),
            ("library", "hipLibrary"),
        ),
    ),
    Family(
        "driver",
        r"cu[A-Z]|CU(?!DA_VERSION|DA_CB|DAAPI)|cudaError_enum|cuuint",
        ("cuda.h", "cudaProfiler.h"),
        _HIP,
        (
            ("^cu", "hipDrv"),
            ("^cu", "hipModule"),
            ("^cu", "hip"),
            ("^cuMemAlloc", "hipMalloc"),
            ("^cuMem(?=Free|Host)", "hip"),
            ("^cuCtx", "hipDevice"),
            (r"^cu(\w+)", r"hip\1WithFlags"),
            ("^CUDA_(?!ERROR|SUCCESS)", "HIP_"),
            ("^CUDA_", "hip"),
            ("^CU_DEVICE_ATTRIBUTE_MAXIMUM", "hipDeviceAttributeMax"),
            ("^CUDA_EXT_SEM_", "hipExternalSemaphore"),
            ("^CU_CTX_SCHED", "hipDeviceSchedule"),
            ("^CU_CTX_", "hipDevice"),
            ("^CU_DEVICE_P2P_ATTRIBUTE", "hipDevP2PAttr"),
            ("^CU_MEMPOOL_ATTR_REUSE", "hipMemPoolReuse"),
            ("^CU_SHARED_MEM_CONFIG_(.*)_BANK_SIZE", r"hipSharedMemBankSize\1"),
            ("^CU_MEMHOSTALLOC_", "hipHostMalloc"),
            ("^CU_MEMHOSTREGISTER_", "hipHostRegister"),
            ("^CU_MEM_ALLOC_GRANULARITY", "hipMemAllocationGranularity"),
            ("^CU_JIT_", "hipJitOption"),
            ("^CUDA_ARRAY3D_", "hipArray"),
            ("^CU", "hip"),
            ("^CU", "ihip"),
        ),
    ),
    Family(
        "nvrtc",
        "nvrtc|NVRTC_|_nvrtc",
        ("nvrtc.h",),
        ("hip/hiprtc.h",),
        (("nvrtc", "hiprtc"), ("NVRTC", "HIPRTC")),
    ),
    Family(
        "complex",
        r"(make_)?cu\w*Complex|cuC",
        ("cuComplex.h",),
        ("hip/hip_complex.h",),
        (("cu", "hip"),),
    ),
    Family(
        "cublas",
        "cublas|CUBLAS_(?!VER)",
        ("cublas_v2.h",),
        ("hipblas/hipblas.h",),
        (
            ("cu", "hip"),
            ("CU", "HIP"),
            ("^CUBLAS_GEMM_(ALGO|DFALT|DEFAULT).*", "HIPBLAS_GEMM_DEFAULT"),
            (r"^cu(blas[CZ]gemm)3m", r"hip\1"),
        ),
    ),
    Family(
        "curand",
        "curand|CURAND_(?!VER)",
        ("curand.h",),
        ("hiprand/hiprand.h",),
        (("cu", "hip"), ("CU", "HIP")),
    ),
    Family(
        "curand_kernel",
        "curand",
        ("curand_kernel.h", "curand_mtgp32_host.h"),
        ("hiprand/hiprand_kernel.h", "hiprand/hiprand_mtgp32_host.h"),
        (("^curandStateXORWOW", "hiprandState"), ("cu", "hip"), ("CU", "HIP")),
    ),
    Family(
        "cufft",
        "cufft|CUFFT_(?!VER)|cudaLibXt|cudaXt",
        ("cufft.h", "cufftXt.h"),
        ("hipfft/hipfft.h", "hipfft/hipfftXt.h"),
        (("cuda", "hip"), ("cu", "hip"), ("CU", "HIP")),
    ),
    Family(
        "cusparse",
        "cusparse|CUSPARSE_(?!VER|DEPRECATED|CPP)",
        ("cusparse.h",),
        ("hipsparse/hipsparse.h",),
        (("cu", "hip"), ("CU", "HIP")),
    ),
    Family(
        "cusolver",
        "cusolver|CUSOLVER_(?!VER|DEPRECATED|CPP)|CUSOLVERRF_|(syev|gesvd)jInfo_t",
        ("cusolverDn.h", "cusolverSp.h", "cusolverRf.h"),
        ("hipsolver/hipsolver.h",),
        (("cu", "hip"), ("CU", "HIP"), (r"^(\w+jInfo_t)", r"hipsolver\1")),
    ),
    Family("nccl", "nccl|NCCL_", ("nccl.h",), ("rccl/rccl.h",), (("", ""),)),
    Family(
        "nvtx",
        "nvtx|NVTX_(?!VERSION|INLINE)",
        ("nvToolsExt.h", "nvToolsExtCudaRt.h", "nvToolsExtCuda.h"),
        ("roctracer/roctx.h",),
        (("nvtx", "roctx"),),
    ),
)


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


# Names that the rules miss or get wrong. "-" says that ROCm's namesake will not do.
EXCEPTIONS = _pairs("""
    cudaDeviceAttr                          hipDeviceAttribute_t
    cudaDevAttrGlobalMemoryBusWidth         hipDeviceAttributeMemoryBusWidth
    cudaDevAttrGpuOverlap                   hipDeviceAttributeDeviceOverlap
    cudaDevAttrMaxAccessPolicyWindowSize    hipDeviceAttributeAccessPolicyMaxWindowSize
    cudaDevAttrMaxPersistingL2CacheSize     hipDeviceAttributePersistingL2CacheMaxSize
    cudaDevAttrMaxSharedMemoryPerBlockOptin hipDeviceAttributeSharedMemPerBlockOptin
    cudaDevAttrMaxTexture1DLinearWidth      hipDeviceAttributeMaxTexture1DLinear
    cudaDevAttrReservedSharedMemoryPerBlock hipDeviceAttributeReservedSharedMemPerBlock
    cudaDevP2PAttrCudaArrayAccessSupported  hipDevP2PAttrHipArrayAccessSupported
    cudaDeviceBlockingSync                  hipDeviceScheduleBlockingSync
    cudaError_enum                          hipError_t
    cudaErrorCudartUnloading                hipErrorDeinitialized
    cudaErrorDeviceAlreadyInUse             hipErrorContextAlreadyInUse
    cudaErrorDeviceUninitialized            hipErrorInvalidContext
    cudaErrorECCUncorrectable               hipErrorECCNotCorrectable
    cudaErrorInvalidKernelImage             hipErrorInvalidImage
    cudaErrorInvalidPtx                     hipErrorInvalidKernelFile
    cudaErrorNoKernelImageForDevice         hipErrorNoBinaryForGpu
    cudaErrorSymbolNotFound                 hipErrorNotFound
    cudaErrorUnmapBufferObjectFailed        hipErrorUnmapFailed
    cudaExternalMemoryGetMappedMipmappedArray -
    cudaFreeHost                            hipHostFree
    cudaHostAlloc                           hipHostMalloc
    cudaMallocHost                          hipHostMalloc
    cudaPointerAttributes                   hipPointerAttribute_t
    cudaThreadExit                          hipDeviceReset
    CUfunc_st                               ihipModuleSymbol_t
    CUkern_st                               ihipKernel_t

    CU_CTX_BLOCKING_SYNC                    hipDeviceScheduleBlockingSync
    CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH          hipDeviceAttributeMemoryBusWidth
    CU_DEVICE_ATTRIBUTE_GPU_OVERLAP                      hipDeviceAttributeDeviceOverlap
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH   hipDeviceAttributeMaxTexture1DLinear
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN hipDeviceAttributeSharedMemPerBlockOptin
    CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD                  hipDeviceAttributeIsMultiGpuBoard
    CU_DEVICE_ATTRIBUTE_REGISTERS_PER_BLOCK              hipDeviceAttributeMaxRegistersPerBlock
    CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK hipDeviceAttributeReservedSharedMemPerBlock
    CU_DEVICE_ATTRIBUTE_SHARED_MEMORY_PER_BLOCK          hipDeviceAttributeMaxSharedMemoryPerBlock
    CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED
        hipDeviceAttributeVirtualMemoryManagementSupported
    CU_DEVICE_CPU                           hipCpuDeviceId
    CU_DEVICE_INVALID                       hipInvalidDeviceId
    CU_JIT_TARGET_FROM_CUCONTEXT            hipJitOptionTargetFromContext
    CU_MEMHOSTALLOC_DEVICEMAP               hipHostMallocMapped
    CU_MEMHOSTREGISTER_DEVICEMAP            hipHostRegisterMapped
    CU_STREAM_WAIT_VALUE_GEQ                hipStreamWaitValueGte
    CUDA_ARRAY3D_SURFACE_LDST               hipArraySurfaceLoadStore
    CUDA_ERROR_ECC_UNCORRECTABLE            hipErrorECCNotCorrectable
    CUDA_ERROR_INVALID_PTX                  hipErrorInvalidKernelFile
    CUDA_ERROR_LAUNCH_FAILED                hipErrorLaunchFailure
    CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE       hipErrorSetOnActiveProcess
    CUDA_KERNEL_NODE_PARAMS                 -
    CUDA_LAUNCH_PARAMS                      hipFunctionLaunchParams
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC -
    CUDA_GRAPH_INSTANTIATE_PARAMS           -
    CUDA_MEMCPY_NODE_PARAMS                 -
    CUDA_RESOURCE_DESC                      HIP_RESOURCE_DESC
    CUDA_RESOURCE_VIEW_DESC                 HIP_RESOURCE_VIEW_DESC
    CUDA_TEXTURE_DESC                       HIP_TEXTURE_DESC
    CUcontext                               hipCtx_t
    CUdevice_P2PAttribute                   hipDeviceP2PAttr
    CUgraphMem_attribute                    hipGraphMemAttributeType
    CUgraphNodeParams                       -
    CUgraphicsResource                      hipGraphicsResource_t
    CUlaunchConfig                          HIP_LAUNCH_CONFIG
    CUmemPool_attribute                     hipMemPoolAttr
    CUmem_advise                            hipMemoryAdvise
    CUmemoryPool                            hipMemPool_t
    CUlib_st                                ihipLibrary_t
    CUmod_st                                ihipModule_t
    CUresult                                hipError_t
    CUsharedconfig                          hipSharedMemConfig
    CUsurfObject                            hipSurfaceObject_t
    CUtexref                                -
    CUflushGPUDirectRDMAWritesOptions       -
    CUGPUDirectRDMAWritesOrdering           -
    CUgraphDebugDot_flags                   -
    cudaUUID_t                              hipUUID
    CUtexObject                             hipTextureObject_t
    CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST hipGraphicsRegisterFlagsSurfaceLoadStore
    cuCtxSynchronize                        hipDeviceSynchronize
    cuDeviceGetCount                        hipGetDeviceCount
    cuMemFreeHost                           hipHostFree
    cuMemHostAlloc                          hipHostMalloc
    cuMemcpy2D                              hipMemcpyParam2D
    cuMemcpy2DAsync                         hipMemcpyParam2DAsync
    cuuint32_t                              -
    cuuint64_t                              -

    nvrtcGetCUBIN                           hiprtcGetCode
    nvrtcGetCUBINSize                       hiprtcGetCodeSize
    nvrtcGetPTX                             hiprtcGetCode
    nvrtcGetPTXSize                         hiprtcGetCodeSize

    CUBLAS_OP_HERMITAN                      HIPBLAS_OP_C
    cublasDataType_t                        hipDataType
    cublasGetStatusName                     hipblasStatusToString
    cublasGetStatusString                   hipblasStatusToString
    CUFFT_INVERSE                           HIPFFT_BACKWARD
    CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC    HIPSPARSE_SPGEMM_CSR_ALG_DETERMINISTIC
    CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC HIPSPARSE_SPGEMM_CSR_ALG_NONDETERMINISTIC
    nvtxRangeEnd                            roctxRangeStop
""")

# Functions whose namesakes take the same call and do something else, each with the function or
# macro in api/ that makes up for it. The first pattern that matches counts.
ADJUSTED = _pairs(r"""
    cublasSetWorkspace(_v2)?                hipbuild_blas_set_workspace
    cublasSetStream(_v2)?                   hipbuild_blas_set_stream
    cublasGemmEx_64                         HIPBUILD_BLAS_GEMM
    cublasGemmBatchedEx_64                  HIPBUILD_BLAS_GEMM_BATCHED
    cublasGemmStridedBatchedEx_64           HIPBUILD_BLAS_GEMM_STRIDED
    cublas[SDCZ]getrsBatched                HIPBUILD_BLAS_GETRS
    cublas[SDCZ]gelsBatched                 HIPBUILD_BLAS_GELS
    cublas[SD][cz]?nrm2(_v2)?(_64)?         HIPBUILD_BLAS_NRM2
    cublasNrm2Ex(_64)?                      HIPBUILD_BLAS_NRM2_TYPED

    cufft(Plan|MakePlan|GetSize)1d          HIPBUILD_FFT_1D
    cufft(Plan|MakePlan|GetSize)2d          HIPBUILD_FFT_2D
    cufft(Plan|MakePlan|GetSize)3d          HIPBUILD_FFT_3D
    cufft(Plan|MakePlan|GetSize)Many(64)?   HIPBUILD_FFT_MANY
    cufftXt(MakePlan|GetSize)Many           HIPBUILD_FFT_MANY_TYPED
    cufftXtExec                             HIPBUILD_FFT_EXEC_TYPED
    cufft(Exec...|Set\w+|GetSize)           HIPBUILD_FFT_WITH_PLAN
    cufftXt(Exec|Set|Clear|Mal|Mem)\w+      HIPBUILD_FFT_WITH_PLAN

    cusparseSpMV_(bufferSize|preprocess)    HIPBUILD_SPARSE_MV_STEP
    cusparseSpMV                            HIPBUILD_SPARSE_MV
    cusparseSpSV_analysis                   HIPBUILD_SPARSE_SV_ANALYSIS
    cusparseSpSM_analysis                   HIPBUILD_SPARSE_SM_ANALYSIS

    cusolverDn[SDCZ]getrs                   HIPBUILD_SOLVER_GETRS
    cusolverDnXgetrs                        HIPBUILD_SOLVER_GETRS_TYPED
    cusolverDnX(geqrf|getrf|potr.)\w*       HIPBUILD_SOLVER_WITH_OPTIONS
    cusolverDnSetAdvOptions                 HIPBUILD_SOLVER_SET_OPTION
    cusolverDnX\w+jSetMaxSweeps             HIPBUILD_SOLVER_SET_SWEEPS
    cusolverDn..gesv_bufferSize             HIPBUILD_SOLVER_GESV_SIZE
    cusolverDn..gels_bufferSize             HIPBUILD_SOLVER_GELS_SIZE
    cusolverDn..gesv                        HIPBUILD_SOLVER_GESV
    cusolverDn..gels                        HIPBUILD_SOLVER_GELS
    cusolverDn.gesvdaStridedBatched         HIPBUILD_SOLVER_GESVDA
""")

# Enums that keep ROCm's numbers although some differ from CUDA's.
UNCONVERTED_ENUMS = {
    # Thrust, CUB and torch return HIP's type. Only two errors about textures differ.
    "cudaError",
    # Only a count of the members differs, or a default that means the same.
    *("cudaFuncAttribute", "CUfunction_attribute_enum", "cudaGraphNodeType", "CUjitInputType_enum"),
    *("cufftXtSubFormat_t", "cusparseCsr2CscAlg_t", "ncclDataType_t"),
    # These reach ROCm inside structures, arrays or kernels, where no wrapper sees them.
    *("CUmemorytype_enum", "CUjit_option_enum", "cudaSurfaceBoundaryMode"),
}

# Integers in CUDA and pointers in ROCm.
INTEGER_HANDLES = {"cufftHandle"}

# The statuses that only ROCm has, and what NVIDIA's library returns in their place.
FOLDED_STATUSES = {
    f"HIP{library}_STATUS_{theirs}": f"CU{library}_STATUS_{ours}"
    for library in ("BLAS", "SOLVER")
    for theirs, ours in (
        ("HANDLE_IS_NULLPTR", "NOT_INITIALIZED"),
        ("INVALID_ENUM", "INVALID_VALUE"),
        ("UNKNOWN", "INTERNAL_ERROR"),
    )
}

# What rests on tables that NVIDIA generated itself: the parameters of MTGP32, the scrambling of
# Sobol's sequence, and the histograms for Poisson's distribution.
OTHER_RANDOM_NUMBERS = re.compile(
    r"curand(StateMtgp32|MakeMTGP32|GetScrambleConstants|_+discrete|\w+Poisson)\w*"
)

# Enums whose unmatched members keep a value of their own. Statuses are listed in switches and
# never returned; ROCm answers the limits with an error; carve-outs are plain percentages.
KEPT_VALUES = re.compile(
    r"(?i)cudaError|(cuda|CU)(limit|shared_?carveout)\w*|\w+(Status|Result)(_t)?"
)
