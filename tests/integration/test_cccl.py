"""The headers of Thrust, CUB and libcu++: their paths, namespaces and language standards."""

import re

import pytest
from support import ARCH, build, compile_error, nvcc, simulate, write

from hipbuild.components.cccl.headers import forwarding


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
