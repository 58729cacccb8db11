"""Whose Thrust and CUB a file gets, and whether it gets libcu++."""

import pytest
from support import write

from hipbuild import ownwheel
from hipbuild.components.cccl.choice import provide
from hipbuild.components.model import Reads
from hipbuild.nvcc.request import Request
from hipbuild.settings import Settings

NVIDIAS = "share/cccl/include"
HEADERS = (
    *(f"{NVIDIAS}/{name}" for name in ("cub/cub.cuh", "cub/agent/scan.cuh", "thrust/sort.h")),
    *("include/cub/cub.cuh", "include/hipbuild/rocm-include/thrust/sort.h"),
)


@pytest.fixture
def provided(tmp_path):
    write(tmp_path, dict.fromkeys(HEADERS, ""))

    def provided(names, text="", header="", route="cuda", standard="", borrowed=(), **settings):
        write(tmp_path, {"a.cu": text, "a.h": header})
        own = [f"{tmp_path}/a.cu", f"{tmp_path}/a.h"]
        reads = Reads(own[0], own, borrowed, names.split(), tmp_path, Settings(**settings))
        return provide(Request(route=route, standard=standard), reads)

    return provided


@pytest.mark.parametrize(
    ("names", "options", "is_nvidias"),
    [
        ("cub/cub.cuh thrust/sort.h", {}, False),
        ("cub/agent/scan.cuh", {}, True),
        ("cub/in_neither.cuh", {}, False),
        ("cub/cub.cuh", {"text": "cub :: DispatchScan<int>"}, True),
        ("cub/cub.cuh", {"text": '// cub::DispatchScan\n"cub::AgentScan"'}, False),
        ("thrust/sort.h", {"cuda_version": "13.0"}, True),
        ("thrust/sort.h", {"cuda_version": "13.0", "route": "port"}, False),
        ("thrust/sort.h", {"thrust": "nvidia", "route": "port"}, True),
        ("cub/agent/scan.cuh", {"thrust": "rocm"}, False),
        ("cub/agent/scan.cuh hipcub/hipcub.hpp", {"route": "port"}, False),
        ("cub/agent/scan.cuh hipcub/hipcub.hpp", {}, True),
        ("cub/agent/scan.cuh", {"borrowed": ["include/thrust/detail/config.h"]}, False),
        ("vector", {"thrust": "nvidia"}, False),
    ],
)
def test_whose(provided, names, options, is_nvidias):
    folders = provided(names, **options).include_dirs
    assert [folder.endswith(NVIDIAS) for folder in folders] == [True] * is_nvidias


@pytest.mark.parametrize(
    ("names", "text", "brought"),
    [
        ("thrust/sort.h", "::cuda::std::plus<>()", "cuda/std/functional"),
        ("cooperative_groups/reduce.h", "cuda::atomic<int> n;", "cuda/atomic"),
        ("thrust/sort.h", "thrust::cuda::par; at::cuda::atomic_add; mycuda::std::x", ""),
        ("thrust/sort.h", "namespace cuda { namespace std = ::std; } cuda::std::plus<>()", ""),
        ("vector", "cuda::std::plus<>()", ""),
    ],
)
def test_libcu_comes_unasked_only_where_it_would_with_nvidias_headers(
    provided, names, text, brought
):
    headers = provided(names, text).pre_includes
    assert brought in headers if brought else not headers


@pytest.mark.parametrize(
    ("given", "raised"), [("c++11", "c++17"), ("gnu++14", "gnu++17"), ("c++20", "c++20"), ("", "")]
)
def test_the_standard_is_raised_only_for_nvidias_headers(provided, given, raised):
    assert provided("thrust/sort.h", standard=given).standard == given
    assert provided("", standard=given, borrowed=["cuda/atomic"]).standard == raised


def test_only_a_container_in_a_header_binds_other_files(provided):
    vector = "thrust::device_vector<int> values;"
    assert provided("thrust/sort.h", text=vector).macros == ()
    copy = ["include/thrust/detail/config.h"]
    assert provided("thrust/gone.h", header=vector, borrowed=copy).macros[0].endswith("=2")
    ours, theirs = (provided("thrust/sort.h", header=vector, thrust=n) for n in ("rocm", "nvidia"))
    assert (*ours.macros, *theirs.macros) == ("-DHIPBUILD_HAS_THRUST=1", "-DHIPBUILD_HAS_THRUST=2")


def test_native_warps_do_not_suit_nvidias_code(provided, capfd):
    provided("cub/cub.cuh", borrowed=["include/cuda/atomic"], warp="native")
    assert capfd.readouterr().err == ""
    provided("", borrowed=["include/cuda/pipeline"], warp="native")
    assert "need warps of 32 lanes" in capfd.readouterr().err


def test_a_builds_own_hipbuild_does_not_install_cccl_again():
    kept = "Requires-Dist: cuda-cccl-tools\nRequires-Dist: ninja\n"
    assert ownwheel._without_borrowed(f"Requires-Dist: cuda-cccl==1.2.*\n{kept}") == kept


def test_a_missing_cccl_is_said(tmp_path, capfd):
    provide(Request(), Reads("a.cu", [], [], ["cuda/std/tuple"], tmp_path, Settings()))
    assert "pip install cuda-cccl" in capfd.readouterr().err
