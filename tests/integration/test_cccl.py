"""Thrust, CUB and libcu++: whose a file gets, and that NVIDIA's own compute right."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import (
    ARCH,
    ARCHS,
    assert_all_ok,
    build,
    compile_error,
    hipbuild,
    nvcc,
    simulate,
    write,
)

from hipbuild import components, settings
from hipbuild.components.cccl.headers import forwarding
from hipbuild.toolkit.standin import Toolkit

PROGRAMS = Path(__file__).with_name("cccl")


@pytest.fixture(scope="module")
def own_copy(tmp_path_factory):
    """A project's copy of CCCL."""
    installed = Path(components.find_borrowed(sys.path)["share/cccl"], "cuda/cccl/headers/include")
    return shutil.copytree(installed, tmp_path_factory.mktemp("project") / "third party")


def includes(*prefixes):
    headers = forwarding()
    paths = [path for path in headers if path.startswith(prefixes)]
    return "".join(f"#include <{path}>\n" for path in paths)


@pytest.mark.slow
def test_every_header_compiles(tmp_path):
    write(tmp_path, {"main.cu": includes("")})
    nvcc("-c", "-std=c++20", "main.cu", cwd=tmp_path)


@pytest.mark.core
def test_host_compilers_share_atomics_with_kernels(tmp_path):
    files = {
        "counter.h": """#include <cuda/atomic>
            #include <cuda/std/array>
            #include <cuda/std/optional>
            #include <cuda/std/tuple>
            struct Counter { char tag; cuda::atomic<double> sum; cuda::std::optional<int> last; };
            double finish(Counter* counter);
        """,
        "host.cpp": """#include "counter.h"
            double finish(Counter* counter) { return counter->sum += *counter->last; }
        """,
        "main.cu": """#include <cstdio>
            #include "counter.h"
            __global__ void add(Counter* counter) { counter->sum += 0.5, counter->last = 7; }
            int main() {
              Counter* counter;
              cudaMallocManaged(&counter, sizeof *counter);
              counter->sum = 1;
              add<<<1, 64>>>(counter);
              cudaDeviceSynchronize();
              printf("%g", finish(counter));
            }
        """,
    }
    write(tmp_path, files)
    program = build(tmp_path / "main.cu", tmp_path, "host.cpp", "-std=c++14", archs=[ARCH])
    assert simulate(ARCH, program) == "40"


def test_a_port_may_mix_cub_and_hipcub(tmp_path):
    source = """#include <hipcub/warp/warp_scan.hpp>
        namespace cub = hipcub;
        #include <cub/warp/warp_reduce.cuh>
        struct Mine {};
        namespace cub { template <> struct FpLimits<Mine> {}; }
        static_assert(std::is_same_v<hipcub::WarpScan<int>, cub::WarpScan<int, 32>>);
        __global__ void odd() { __shared__ cub::WarpReduce<int, 20>::TempStorage storage; }
    """
    messages = compile_error(source, tmp_path)
    assert len(re.findall("error: ", messages)) == 1, messages
    assert re.search(r"(?s)must be a power of two.*main.cu:7:", messages)


def test_dispatch_layer_and_ptx_wrappers(tmp_path):
    result = nvcc("-v", "-DNDEBUG", PROGRAMS / "dispatch.cu", "-o", "app", cwd=tmp_path)
    assert re.findall(r"compiling .* again .*|warning: .*", result.stderr) == []
    assert_all_ok(tmp_path / "app", [ARCH])


@pytest.mark.slow
@pytest.mark.parametrize("arch", ARCHS)
def test_algorithms_of_a_projects_own_copy(arch, own_copy, tmp_path):
    for name in ("algorithms", "dispatch"):
        flags = f"-I{own_copy}", "--extended-lambda"
        assert_all_ok(build(PROGRAMS / f"{name}.cu", tmp_path, *flags, archs=[arch]), [arch])


def test_a_projects_own_copy_keeps_its_namespace_and_system(own_copy, tmp_path):
    source = """#include <cub/util_type.cuh>
        #include <thrust/detail/config.h>
        struct Mine {};
        namespace cub { template <> struct DoubleBuffer<Mine> { static constexpr int own = 1; }; }
        static_assert(cub::DoubleBuffer<Mine>::own && CUB_VERSION >= 300000);
        static_assert(THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA);
    """
    write(tmp_path, {"main.cu": source})
    system = "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CUDA"
    nvcc("-c", "-isystem", own_copy, system, "main.cu", cwd=tmp_path)


def test_a_port_that_asks_for_no_libcu_may_bring_its_own(tmp_path):
    source = """#include <thrust/complex.h>
        #include <thrust/iterator/zip_iterator.h>
        #include <type_traits>
        #ifdef USE_ROCM
        #include <hipcub/warp/warp_reduce.hpp>
        namespace cuda {
        namespace std = ::std;
        }
        #else
        #include <cuda/std/type_traits>
        #endif
        static_assert(cuda::std::is_integral<int>::value);
    """
    write(tmp_path, {"main.cu": source})
    nvcc("-c", "-DUSE_ROCM", "main.cu", cwd=tmp_path)


def test_thrust_brings_libcu_to_code_that_relies_on_that(tmp_path):
    source = """#include <thrust/device_ptr.h>
        static_assert(cuda::maximum<>()(cuda::std::numeric_limits<short>::max(), 1) == 32767);
        static_assert(THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA);
        #include <cuda/std/version>
        static_assert(CCCL_MAJOR_VERSION == 2 && THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_HIP);
        __device__ int side() { NV_IF_ELSE_TARGET(NV_PROVIDES_SM_70, (return 1;), (return 0;)) }
    """
    write(tmp_path, {"main.cu": source})
    nvcc("-c", "-std=c++14", "main.cu", cwd=tmp_path)


@pytest.mark.slow
def test_objects_that_share_a_container_must_have_one_thrust(tmp_path):
    files = {
        "shared.h": "#include <thrust/host_vector.h>\nstruct Data { thrust::host_vector<int> v; };",
        "a.cu": '#include "shared.h"\nint main() {}',
        "b.cu": '#include "shared.h"\n#include <cub/agent/agent_scan.cuh>',
    }
    write(tmp_path, files)
    messages = nvcc("a.cu", "b.cu", cwd=tmp_path, check=False).stderr
    assert "Build them all with HIPBUILD_THRUST=nvidia" in messages
    nvcc("a.cu", "b.cu", cwd=tmp_path, env={"HIPBUILD_THRUST": "nvidia"})


def test_cmake_packages(tmp_path):
    project = """cmake_minimum_required(VERSION 3.21)
        project(app CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        foreach(name libcudacxx CUB Thrust CCCL)
          find_package(${name} CONFIG REQUIRED)
        endforeach()
        thrust_create_target(OnDevice HOST CPP DEVICE CUDA)
        add_executable(app main.cpp)
        target_compile_definitions(app PRIVATE FOUND=${Thrust_VERSION_MINOR})
        target_link_libraries(app OnDevice CUB::CUB libcudacxx::libcudacxx CCCL::CCCL CUDA::cudart)
    """
    source = """#include <thrust/version.h>
        #include <cuda/std/array>
        int main() { return cuda::std::array<int, 1>{FOUND}[0] != THRUST_MINOR_VERSION; }
    """
    write(tmp_path, {"CMakeLists.txt": project, "main.cpp": source})
    hipbuild("run", "--", "sh", "-c", "cmake -B build . && cmake --build build", cwd=tmp_path)
    simulate(ARCH, tmp_path / "build" / "app")


@pytest.mark.slow
def test_libcu_reaches_the_driver(tmp_path):
    assert_all_ok(build(PROGRAMS / "host_api.cu", tmp_path, archs=[ARCH]), [ARCH])


def test_a_toolkit_that_had_a_folder_for_libcu_is_brought_up_to_date(tmp_path):
    chosen = settings.load({"arch": ARCH})
    toolkit = Toolkit(chosen, tmp_path / "toolkit")
    (toolkit.include / "cuda").unlink()
    manifest = {"files": {"include/cuda/std/tuple": 0}}
    write(toolkit.root, {"include/cuda/std/tuple": "", toolkit.manifest: json.dumps(manifest)})
    assert (Toolkit(chosen, toolkit.root).include / "cuda/std/mdspan").is_file()
