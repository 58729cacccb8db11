import re

import pytest

from hipbuild.components import names
from hipbuild.toolkit import headers
from hipbuild.toolkit.aliases import alias_headers


@pytest.mark.parametrize(
    ("cuda", "hip"),
    [
        ("cudaMalloc", "hipMalloc"),
        ("cudaThreadSynchronize", "hipDeviceSynchronize"),
        ("cudaErrorNoKernelImageForDevice", "hipErrorNoBinaryForGpu"),
        ("CUstream_st", "ihipStream_t"),
        ("CU_RESOURCE_TYPE_LINEAR", "HIP_RESOURCE_TYPE_LINEAR"),
        ("cudaResourceTypeLinear", "hipResourceTypeLinear"),
        ("CUFFT_INVERSE", "HIPFFT_BACKWARD"),
        ("cusparseSpMM", "hipsparseSpMM"),
        ("nvrtcGetPTX", "hiprtcGetCode"),
    ],
)
def test_renamed_everywhere(cuda, hip):
    assert names.build_names()[cuda.encode()] == names.export_names()[cuda.encode()] == hip.encode()


@pytest.mark.parametrize(
    ("cuda", "hip"),
    [
        ("cudaGetDeviceProperties", "hipGetDeviceProperties"),
        ("cuMemAlloc", "hipMalloc"),
        ("cuLaunchKernel", "hipModuleLaunchKernel"),
        ("CUresult", "hipError_t"),
        ("CUDA_ERROR_NOT_INITIALIZED", "hipErrorNotInitialized"),
        ("cublasSgemm", "hipblasSgemm"),
        ("cublasSgemm_v2", "hipblasSgemm"),
        ("cudaDevAttrMultiProcessorCount", "hipDeviceAttributeMultiprocessorCount"),
        ("CU_DEVICE_ATTRIBUTE_WARP_SIZE", "hipDeviceAttributeWarpSize"),
        ("curand_uniform", "hiprand_uniform"),
        ("cusolverDnDgetrf", "hipsolverDnDgetrf"),
        ("__nv_bfloat162", "__hip_bfloat162"),
    ],
)
def test_renamed_only_for_export(cuda, hip):
    assert cuda.encode() not in names.build_names()
    assert names.export_names()[cuda.encode()] == hip.encode()


def test_a_name_has_one_fate():
    renamed = names.build_names()
    assert not renamed.keys() & set(renamed.values())
    assert not names.export_names().keys() & names.unsupported_names().keys()
    assert names.unsupported_names()[b"cuTensorMapEncodeTiled"] == "the CUDA driver API"


@pytest.mark.parametrize("table", names.TABLES)
def test_no_two_statuses_become_one_case_label(table):
    values = [
        detail.split(maxsplit=2)[-1] if treatment == b"member" else detail
        for cuda, treatment, _, detail in names.rows(table)
        if re.match(rb"cudaError[A-Z]|CUDA_ERROR|\w+_STATUS_|NVRTC_ERROR|CUFFT_", cuda)
        and (treatment == b"member" or re.match(rb"[(\d]", detail))
    ]
    assert len(values) == len(set(values))


def test_the_tables_leave_to_the_hand_written_headers_what_those_define():
    """Fails when a header in api/ changed and tools/generate_names was not run."""
    written = headers.written().items()
    text = "".join(path.read_text() for name, path in written if name.startswith("hipbuild/api/"))
    spelled = set(re.findall(r"\w+", re.sub(r'//.*|".*?"', "", text)))
    for table in names.TABLES:
        for cuda, treatment, _, _ in names.rows(table):
            if treatment not in (b"status", b"enum", b"typedef", b"member", b"handle"):
                assert (treatment == b"adapt") == (cuda.decode() in spelled), cuda


def test_only_what_a_rocm_declares_is_bound_to(tmp_path):
    (tmp_path / "hip").mkdir()
    (tmp_path / "hip/hip_runtime_api.h").write_text("int hipInit(); /* hipMalloc is to come */")
    driver = alias_headers(tmp_path)["hipbuild/aliases/driver.h"]
    assert "CUresult cuInit(unsigned int) HIPBUILD_BIND(hipInit);" in driver
    assert 'HIPBUILD_REFUSE(cuMemAlloc, "needs a newer ROCm, one that has hipMalloc");' in driver
