"""CUDA's names for torch's headers, on miniature installations of both generations."""

import pytest
from support import run, write

from hipbuild.cache import Cache
from hipbuild.components.torch import headers as torch_headers

COMMON = {
    "include/ATen/ATen.h": "",
    "include/c10/hip/impl/hip_cmake_macros.h": "",
    # The originals are still there, and do not compile.
    "include/c10/cuda/CUDAGuard.h": "#error CUDA's own",
    "include/ATen/cuda/detail/Index.cuh": "#error CUDA's own",
    "include/ATen/hip/detail/Index.cuh": "#include <c10/hip/HIPGuard.h>\nusing Index = int;",
}
SECOND = {
    "include/c10/hip/HIPGuard.h": """#pragma once
        #define C10_CUDA_CHECK(x) x
        namespace c10::cuda {
        struct CUDAGuard { static constexpr bool is_for_tensors = true; };
        namespace CUDACachingAllocator { constexpr bool get() { return true; } void emptyCache(); }
        }""",
    "utils/hipify/cuda_to_hip_mappings.py": """
C10_MAPPINGS = OrderedDict([("c10/cuda/CUDAGuard.h", "c10/hip/HIPGuard.h")])
PYTORCH_SPECIFIC_MAPPINGS = OrderedDict([("CUDA_VERSION", "TORCH_HIP_VERSION")])""",
}
FIRST = {
    "include/c10/hip/HIPGuard.h": """#pragma once
        #define C10_HIP_CHECK(x) x
        namespace c10 { struct DataPtr; }
        namespace c10::hip {
        struct HIPGuard { static constexpr bool is_for_tensors = false; };
        namespace HIPCachingAllocator { constexpr bool get() { return false; } void emptyCache(); }
        }""",
    "include/ATen/hip/impl/HIPStreamMasqueradingAsCUDA.h": "",
    "include/ATen/hip/impl/HIPCachingAllocatorMasqueradingAsCUDA.h": """#pragma once
        #include <c10/hip/HIPGuard.h>
        namespace c10::hip {
        struct HIPStreamMasqueradingAsCUDA {};
        namespace HIPCachingAllocatorMasqueradingAsCUDA {
        constexpr bool get() { return true; }
        void recordStreamMasqueradingAsCUDA(const DataPtr&, HIPStreamMasqueradingAsCUDA);
        }}""",
    "include/ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h": """#pragma once
        namespace c10::hip {
        struct HIPGuardMasqueradingAsCUDA { static constexpr bool is_for_tensors = true; };
        }""",
    "utils/hipify/cuda_to_hip_mappings.py": """
PYTORCH_SPECIFIC_MAPPINGS = OrderedDict([
    ("CUDA_VERSION", ("TORCH_HIP_VERSION", API_PYTORCH)),
    ("CUDAGuard", ("HIPGuardMasqueradingAsCUDA", API_PYTORCH)),
    ("c10/cuda/CUDAGuard.h", ("ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h", API_PYTORCH)),
])
C10_MAPPINGS = OrderedDict([
    ("C10_CUDA_CHECK", ("C10_HIP_CHECK", API_C10)),
    ("CUDAGuard", ("HIPGuard", API_C10)),
    ("CUDACachingAllocator", ("HIPCachingAllocator", API_C10)),
])""",
}
USE = """
#include <c10/cuda/CUDAGuard.h>
#include <ATen/cuda/detail/Index.cuh>
#ifdef CUDA_VERSION
#error it must keep CUDA's scale
#endif
static_assert(c10::cuda::CUDAGuard::is_for_tensors && c10::cuda::CUDACachingAllocator::get());
void f(Index) { C10_CUDA_CHECK(c10::cuda::CUDACachingAllocator::emptyCache()); }
"""


@pytest.mark.parametrize("generation", [FIRST, SECOND], ids=["first", "second"])
def test_a_host_compiler_takes_cudas_names(generation, tmp_path):
    include = write(tmp_path, {**COMMON, **generation, "use.cpp": USE}) / "include"
    ours = torch_headers.folder(Cache(tmp_path / "cache"), include, "")
    run("g++", "-std=c++17", "-fsyntax-only", "-I", ours, "-I", include, tmp_path / "use.cpp")


def test_only_cuda_files_get_torchs_kernels_with_the_toolkits_warps(tmp_path):
    kernel = '#pragma once\nf(__shfl(x, warpSize), device->warpSize, "__shfl");\n'
    include = write(tmp_path, {**COMMON, **SECOND, "include/ATen/hip/K.cuh": kernel}) / "include"
    ours = torch_headers.folder(Cache(tmp_path / "cache"), include, "")
    write(tmp_path, {"a.cpp": "#include <ATen/hip/K.cuh>\n" * 2})
    command = ["g++", "-E", "-P", "-I", ours, "-I", include, tmp_path / "a.cpp"]
    assert run(*command).stdout.strip() == kernel.splitlines()[1]
    assert run(*command, "-DHIPBUILD_CUDACC").stdout.strip() == (
        'f(hipbuild_shfl(x, hipbuild::warp_size), device->warpSize, "__shfl");'
    )


def test_a_damaged_folder_is_repaired(tmp_path):
    include, cache = write(tmp_path, {**COMMON, **SECOND}) / "include", Cache(tmp_path / "cache")
    header = torch_headers.folder(cache, include, "") / "c10/cuda/CUDAGuard.h"
    header.write_text("")
    torch_headers.folder(cache, include, "")
    assert "<c10/hip/HIPGuard.h>" in header.read_text()


@pytest.mark.parametrize(
    ("needed", "asked", "used"),
    [
        (20, "", "c++20"),
        (20, "gnu++17", "gnu++20"),
        (20, "c++1z", "c++20"),
        (20, "c++2b", "c++2b"),
        (17, "c++98", "c++17"),
        (17, "c++1y", "c++17"),
        (17, "c++20", "c++20"),
    ],
)
def test_the_standard_is_raised_but_never_lowered(needed, asked, used, tmp_path):
    write(tmp_path, {"share/cmake/Torch/TorchConfig.cmake": f"  CXX_STANDARD {needed}\n"})
    assert torch_headers.standard(tmp_path / "include", asked) == used
