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
    files: str = ""  # A pattern of the headers in which every other name is the family's too.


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
        r"cuda_(runtime|profiler)_api\.h|(driver|library|texture|surface)_types\.h",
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
        r"cuda\.h",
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
        "cublas|CUBLAS_",
        ("cublas_v2.h",),
        ("hipblas/hipblas.h",),
        (
            ("cu", "hip"),
            ("CU", "HIP"),
            ("^CUBLAS_GEMM_(ALGO|DFALT|DEFAULT|AUTOTUNE).*", "HIPBLAS_GEMM_DEFAULT"),
            (r"^cu(blas[CZ]gemm)3m", r"hip\1"),
        ),
        r"cublas_api\.h",
    ),
    Family("cublaslt", "cublasLt|CUBLASLT_", ("cublasLt.h",), (), ()),
    Family(
        "curand",
        "curand|CURAND_",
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
        "cufft|CUFFT_|cudaLibXt|cudaXt",
        ("cufft.h", "cufftXt.h"),
        ("hipfft/hipfft.h", "hipfft/hipfftXt.h"),
        (("cuda", "hip"), ("cu", "hip"), ("CU", "HIP"), ("^lib", "hiplib"), ("^LIB", "HIPLIB")),
        r"cufft\w*\.h|cudalibxt\.h",
    ),
    Family(
        "cusparse",
        "cusparse|CUSPARSE_",
        ("cusparse.h",),
        ("hipsparse/hipsparse.h",),
        (("cu", "hip"), ("CU", "HIP")),
        r"cusparse\.h",
    ),
    Family(
        "cusolver",
        "cusolver|CUSOLVER_|CUSOLVERRF_|(syev|gesvd)jInfo_t",
        ("cusolverDn.h", "cusolverSp.h", "cusolverRf.h", "cusolverSp_LOWLEVEL_PREVIEW.h"),
        ("hipsolver/hipsolver.h",),
        (("cu", "hip"), ("CU", "HIP"), (r"^(\w+jInfo_t)", r"hipsolver\1")),
        r"cusolver\w+\.h",
    ),
    Family("nvml", "nvml|NVML_", ("nvml.h",), (), ()),
    Family(
        "nvtx",
        "$",
        ("nvtx3/nvToolsExt.h", "nvtx3/nvToolsExtCudaRt.h", "nvtx3/nvToolsExtCuda.h"),
        ("roctracer/roctx.h",),
        (("nvtx", "roctx"),),
        r"nvToolsExt\w*\.h",
    ),
)

# The macros that the toolkit's own headers define, or that only NVIDIA's are written with.
NOT_API = re.compile(
    r"\w*(API|DEPRECATED|DEPRECATION|INLINE|DECLSPEC|_CPP_|_LINKONCE|_NORETURN)(?!_(VERSION|PER|NOT))\w*"
    r"|CUDA(RT)?_(VERSION|CB|DEVICE)|CU[A-Z]+_H_?|NVTX_(VERSION\w*|EXPORT\w*|EXT_\w+)"
)
VERSION_PARTS = "MAJOR_VERSION", "MINOR_VERSION", "PATCH_LEVEL"

# The types and values that api/ defines if it spells them. It also uses others.
WRITTEN_TYPES = re.compile(
    r"cudaError|cudaPointerAttributes|cudaRound\w+|cu\w*Complex|cusolver_int_t"
    r"|curand(State[A-Z_]\w*|State|Generator\w*)"
)


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _triples(text: str) -> list[tuple[str, str, str]]:
    words = text.split()
    return list(zip(words[::3], words[1::3], words[2::3], strict=True))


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
    CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE    hipDeviceAttributeAccessPolicyMaxWindowSize
    CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE     hipDeviceAttributePersistingL2CacheMaxSize
    CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES
        hipDeviceAttributeMemoryPoolSupportedHandleTypes
    CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED  hipDevP2PAttrHipArrayAccessSupported
    CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL     hipGraphNodeTypeExtSemaphoreSignal
    CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT       hipGraphNodeTypeExtSemaphoreWait
    CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE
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
    CUDA_MEMCPY2D                           hip_Memcpy2D
    CUDA_LAUNCH_PARAMS                      hipFunctionLaunchParams
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC -
    CUDA_MEMCPY_NODE_PARAMS                 -
    CUDA_RESOURCE_DESC                      HIP_RESOURCE_DESC
    CUDA_RESOURCE_VIEW_DESC                 HIP_RESOURCE_VIEW_DESC
    CUDA_TEXTURE_DESC                       HIP_TEXTURE_DESC
    CUcontext                               hipCtx_t
    CUdevice_P2PAttribute                   hipDeviceP2PAttr
    CUgraphMem_attribute                    hipGraphMemAttributeType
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
    cuCtxGetCacheConfig                     hipDeviceGetCacheConfig
    cuCtxGetFlags                           hipGetDeviceFlags
    cuCtxGetSharedMemConfig                 hipDeviceGetSharedMemConfig
    cuCtxSetCacheConfig                     hipDeviceSetCacheConfig
    cuCtxSetSharedMemConfig                 hipDeviceSetSharedMemConfig
    cuCtxDetach                             hipCtxDestroy
    cuCtxSynchronize                        hipDeviceSynchronize
    cuDeviceGetCount                        hipGetDeviceCount
    cuMemFreeHost                           hipHostFree
    cuMemHostAlloc                          hipHostMalloc
    cuuint32_t                              -
    cuuint64_t                              -

    nvrtcGetCUBIN                           hiprtcGetCode
    nvrtcGetCUBINSize                       hiprtcGetCodeSize
    nvrtcGetPTX                             hiprtcGetCode
    nvrtcGetPTXSize                         hiprtcGetCodeSize

    CUBLAS_OP_HERMITAN                      HIPBLAS_OP_C
    CUBLAS_VERSION                          -
    CUFFT_VERSION                           -
    CURAND_VERSION                          -
    CUSOLVER_VERSION                        -
    CUSPARSE_VERSION                        -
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

# Functions for which no namesake takes the same call. A row has a pattern of the name, which may go
# on into the parameters; the helper in api/; and the function that it is given, if any, with "="
# for the namesake.
# A function's block shape is ignored: only cuLaunch and cuLaunchGrid read it, and those fail.
BRIDGED = _triples(r"""
    cu(da)?GraphGetEdges.*EdgeData.*                HIPBUILD_GET_EDGES              =
    cu(da)?GraphNodeGetDepend.*EdgeData.*           HIPBUILD_GET_NEIGHBOURS         =
    cu(da)?Graph(Add|Remove)Dependencies.*EdgeData.* HIPBUILD_CHANGE_EDGES           =
    cu(da)?StreamUpdateCaptureDep.*EdgeData.*       HIPBUILD_CHANGE_CAPTURE         =
    cu(da)?StreamGetCaptureInfo.*EdgeData.*
        HIPBUILD_GET_CAPTURE                        hipStreamGetCaptureInfo_v2
    cu(da)?GraphAddKernelNode(_v2)?                 HIPBUILD_ADD_KERNEL_NODE        =
    cu(da)?GraphKernelNodeSetParams(_v2)?           HIPBUILD_SET_KERNEL_NODE        =
    cu(da)?GraphExecKernelNodeSetParams(_v2)?       HIPBUILD_SET_KERNEL_NODE_IN     =
    cudaGraphKernelNodeGetParams                    HIPBUILD_GET_KERNEL_NODE        =
    cuGraphKernelNodeGetParams(_v2)?                HIPBUILD_GET_FUNCTION_NODE      =
    cu(da)?GraphAddMemsetNode
        HIPBUILD_ADD_MEMSET_NODE                    hipGraphAddMemsetNode
    cu(da)?GraphMemsetNodeSetParams                 HIPBUILD_SET_MEMSET_NODE        =
    cu(da)?GraphExecMemsetNodeSetParams
        HIPBUILD_SET_MEMSET_NODE_IN                 hipGraphExecMemsetNodeSetParams
    cu(da)?GraphMemsetNodeGetParams                 HIPBUILD_GET_MEMSET_NODE        =
    cuGraphAddMemcpyNode                            HIPBUILD_ADD_COPY_NODE          =
    cuGraphMemcpyNodeGetParams                      HIPBUILD_GET_COPY_NODE          =
    cuGraphMemcpyNodeSetParams                      HIPBUILD_SET_COPY_NODE          =
    cuGraphExecMemcpyNodeSetParams                  HIPBUILD_SET_COPY_NODE_IN       =
    cu(da)?GraphAddNode.*EdgeData.*                 HIPBUILD_ADD_NODE_WITH_EDGES    =
    cu(da)?GraphAddNode                             HIPBUILD_ADD_NODE               =
    cu(da)?GraphNodeSetParams(_v2)?                 HIPBUILD_SET_NODE               =
    cu(da)?GraphExecNodeSetParams                   HIPBUILD_SET_NODE_IN            =
    cuGraphExecUpdate(_v2)?                         HIPBUILD_UPDATE_GRAPH           =
    cudaGraphInstantiateWithParams
        HIPBUILD_INSTANTIATE                        hipGraphInstantiateWithFlags
    cuGraphInstantiateWithParams
        HIPBUILD_INSTANTIATE_DRIVER                 hipGraphInstantiateWithFlags
    cu(da)?GraphKernelNodeSetAttribute              HIPBUILD_SET_NODE_ATTRIBUTE     =
    cu(da)?GraphKernelNodeGetAttribute              HIPBUILD_GET_NODE_ATTRIBUTE     =

    cu(da)?MemAdvise.*Location.*                    HIPBUILD_ADVISE                 hipMemAdvise
    cu(da)?MemPrefetchAsync.*Location.*
        HIPBUILD_PREFETCH                           hipMemPrefetchAsync
    cu(da)?MemcpyBatchAsync.*size_t\*,\s(cudaStream_t|CUstream)\) HIPBUILD_COPY_BATCH_NAMING      -
    cu(da)?MemcpyBatchAsync(_v2)?                   HIPBUILD_COPY_BATCH             -
    cu(da)?Memcpy3DBatchAsync\w*\(size_t,[^,]*,\sunsigned.* HIPBUILD_COPY_BOXES             =
    cu(da)?Memcpy3DBatchAsync                       HIPBUILD_COPY_BOXES_NAMING      =
    cuMemcpy                                        HIPBUILD_COPY                   hipMemcpy
    cuMemcpyAsync                                   HIPBUILD_COPY_ASYNC             hipMemcpyAsync
    cuMemcpy2D(Unaligned)?(_v2)?                    HIPBUILD_COPY_2D                hipMemcpyParam2D
    cuMemcpy2DAsync(_v2)?
        HIPBUILD_COPY_2D_ASYNC                      hipMemcpyParam2DAsync
    cuMemcpyPeer                                    HIPBUILD_COPY_PEER              hipMemcpy
    cuMemcpyPeerAsync                               HIPBUILD_COPY_PEER_ASYNC        hipMemcpyAsync
    cuMemcpy3D(Peer)?(_v2)?                         HIPBUILD_COPY_3D                hipDrvMemcpy3D
    cuMemcpy3D(Peer)?Async(_v2)?
        HIPBUILD_COPY_3D_ASYNC                      hipDrvMemcpy3DAsync

    cuGetProcAddress(_v2)?                          hipbuild_find_entry_point       -
    cu(daDevice|daThread|Ctx)SetLimit
        HIPBUILD_SET_LIMIT                          hipDeviceSetLimit
    cu(daDevice|daThread|Ctx)GetLimit               hipbuild_get_limit              -
    cu(da)?StreamGetAttribute                       HIPBUILD_GET_STREAM_ATTRIBUTE   -
    cu(da)?LaunchHostFunc_v2                        HIPBUILD_LAUNCH_ON_HOST         =
    cudaInitDevice                                  hipbuild_init_device            -
    cudaFuncGetName                                 hipbuild_kernel_name            -
    cuFuncGetName                                   hipbuild_function_name          -
    cuFuncGetAttribute                              hipbuild_function_attribute     -
    cuFuncIsLoaded                                  HIPBUILD_IS_LOADED              -
    cuModuleGetLoadingMode                          HIPBUILD_LOADING_MODE           -
    cuCtxCreate.*CUctxCreateParams.*                HIPBUILD_CREATE_CONTEXT         =
    cuCtxCreate.*CUexecAffinityParam.*              HIPBUILD_CREATE_PART_CONTEXT    =
    cuCtxGetApiVersion                              hipbuild_context_version        -
    cuCtxGetId                                      hipbuild_context_id             -
    cuCtxGetDevice_v2                               hipbuild_context_device         -
    cuCtxSynchronize_v2                             hipbuild_synchronize_context    -
    cuStreamGetCtx\(CUstream,\sCUcontext\*\)        hipbuild_stream_context         -
    cudaGetDriverEntryPoint                         HIPBUILD_ENTRY_POINT            -
    cudaGetDriverEntryPointByVersion                HIPBUILD_ENTRY_POINT_BY_VERSION -

    cu(da)?Stream(Set|Copy)Attributes?              HIPBUILD_IGNORED                -
    cu(da)?GraphicsResourceSetMapFlags(_v2)?        HIPBUILD_IGNORED                -
    cu(da)?CtxResetPersistingL2Cache                HIPBUILD_IGNORED                -
    cu(da)?Profiler(Start|Stop|Initialize)          HIPBUILD_IGNORED                -
    cudaSetDoubleFor(Device|Host)|cuFuncLoad        HIPBUILD_IGNORED                -
    cuKernelSetCacheConfig                          HIPBUILD_IGNORED                -
    cu(da)?Mem(Prefetch|Discard|DiscardAndPrefetch)BatchAsync
        HIPBUILD_IGNORED                            -
    cu(blas|solverDn)Set\w*Emulation\w+             HIPBUILD_IGNORED                -
    cublasSetSmCountTarget|cusolverDnSetMathMode    HIPBUILD_IGNORED                -
    cublas(LoggerConfigure|SetLoggerCallback)       HIPBUILD_IGNORED                -
    cu(sparse|solverDn)Logger\w+                    HIPBUILD_IGNORED                -
    cuFuncSet(BlockShape|SharedSize)                HIPBUILD_IGNORED                -
    nvrtcSetPCHHeapSize                             HIPBUILD_IGNORED                -
    cufft(XtSetWorkAreaPolicy|SetPlanPropertyInt64|ResetPlanProperty)
        HIPBUILD_IGNORED                            -
    cu(da)?OccupancyMax(ActiveClusters|PotentialClusterSize) HIPBUILD_ZERO_IN_FIRST          -
    cuDeviceGetExecAffinitySupport                  HIPBUILD_ZERO_IN_FIRST          -
    cu(blas|solverDn)GetEmulationStrategy           HIPBUILD_ZERO_IN_SECOND         -
    cublasGetSmCountTarget                          HIPBUILD_ZERO_IN_SECOND         -
    cu(da)?DeviceGet(Host|P2P)AtomicCapabilities    HIPBUILD_NO_CAPABILITIES        -

    cublasLt(Logger\w+|HeuristicsCacheSetCapacity)  HIPBUILD_IGNORED                -
    cublasLtDisableCpuInstructionsSetMask           HIPBUILD_IGNORED                -
    cublasLtHeuristicsCacheGetCapacity              HIPBUILD_LT_NO_CACHE            -

    nvmlDevice(GetMaxMigDeviceCount|IsMigDeviceHandle) hipbuild_nvml_none           -
    nvmlDeviceGet(Nv[Ll]ink|Mig|GpuInstance|ComputeInstanceId|GpuFabric|C2c|BridgeChip)\w*
        HIPBUILD_NVML_ABSENT                        -
    nvmlDeviceGet(\w*Vgpu|Grid|ConfCompute|Inforom|Gsp|FBC|DriverModel)\w*
        HIPBUILD_NVML_ABSENT                        -
""")


# The functions that CUDA 13 changed. The toolkit offers both forms, so they cannot be renamed.
WITH_TWO_SIGNATURES = {
    *("cudaGraphGetEdges", "cudaGraphNodeGetDependencies", "cudaGraphNodeGetDependentNodes"),
    *("cudaGraphAddDependencies", "cudaGraphRemoveDependencies", "cudaMemcpy3DBatchAsync"),
    *("cudaStreamGetCaptureInfo", "cudaStreamUpdateCaptureDependencies"),
    *("cudaMemAdvise", "cudaMemPrefetchAsync"),
}

# Types that even a port gets as NVIDIA defines them.
ALWAYS_OWN = re.compile(
    # Projects overload their checks on both APIs' statuses, and add offsets to addresses.
    r"cudaError_enum|CUresult|CUdeviceptr\w*"
    # ROCm's lack the hints that PyTorch extensions give.
    r"|(cuda|CU)([lL]aunch(Attribute|Config)|[sS]treamAttr|[kK]ernelNodeAttr)\w*"
    # A braced list would fill ROCm's in another order without complaint.
    r"|cudaMemsetParams\w*"
    # NVTX needs no header of ROCm's.
    r"|nvtx\w+"
)
# Types that stay ROCm's although they differ, since its libraries and PyTorch hand them out.
ALWAYS_ROCMS = re.compile(
    r"cudaDeviceProp|cuda(Texture|Surface)Object_t|cuda(Lib)?XtDesc\w*|curandStateMtgp32\w*"
    r"|cudaExternalSemaphoreHandleDesc"  # CUDA 12's is too short for ROCm to read.
)

# Enums that keep ROCm's numbers although some differ from CUDA's.
UNCONVERTED_ENUMS = {
    # Thrust, CUB and torch return HIP's type. Only two errors about textures differ.
    "cudaError",
    # Only a count of the members differs, or a default that means the same.
    *("CUjitInputType_enum", "cufftXtSubFormat_t", "cusparseCsr2CscAlg_t"),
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
