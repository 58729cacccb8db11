"""PyTorch extensions, against the stand-in for torch's ROCm build, whose GPU is simulated."""

import importlib.util
import json
import re
import shutil
import sys
import sysconfig
import zipfile
from collections import defaultdict
from pathlib import Path

import pytest
from support import ARCH, REPOSITORY, TESTS, build, hipbuild, nvcc, run, simulate, snapshot, write

# Each test is skipped, and not the module, so that --require-toolchain sees it.
torch = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
pytestmark = pytest.mark.skipif(not torch, reason="needs torch; see tests/tools/rocm-torch-standin")

TORCH = torch and Path(torch.__file__).parent
WITH_TORCH = [f"-I{TORCH}/include", f"-L{TORCH}/lib", "-lc10", f"-Xlinker=-rpath={TORCH}/lib"]
NO_ROCM = {"HIPBUILD_ARCH": None, "HIPBUILD_ROCM_PATH": "/nowhere"}


def pytest_on_the_simulator(path, folder, **options):
    """Return what a file of tests prints, with the count of its launches."""
    plain = ["--noconftest", "-c/dev/null", f"--rootdir={path.parent}", "-pno:cacheprovider"]
    command = [sys.executable, "-m", "pytest", *plain, "-pkernel_launches", "-q", path]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return simulate(ARCH, *command, cwd=folder, env=env, **options)


def test_the_stand_in_has_gpu_tensors_and_no_fallback_for_extensions(tmp_path):
    assert "\n9 passed" in pytest_on_the_simulator(TESTS / "torch_standin/checks.py", tmp_path)


def test_the_stand_in_is_up_to_date_and_left_alone_then():
    files = [TORCH / name for name in ("__init__.py", "standin.stamp", "lib/libtorch_hip.so")]
    before = [path.stat().st_mtime_ns for path in files]
    run(sys.executable, TESTS / "tools/rocm-torch-standin")
    assert [path.stat().st_mtime_ns for path in files] == before


def test_warps_of_graph_libraries_are_right_in_both_branches(tmp_path):
    flags = ["-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__", *WITH_TORCH]
    program = build(TESTS / "integration/torch/warps.cu", tmp_path, *flags, archs=["gfx942"])
    assert simulate("gfx942", program).splitlines() == [
        f"{way}: 0 wrong of 60" for way in ("cuda", "rocm", "torch")
    ]


def test_torchs_helpers_and_properties_agree_with_cudas_warps(tmp_path):
    source = TESTS / "integration/torch/helpers.cu"
    options = {"archs": ["gfx942"], "env": {"HIPBUILD_WARP": "cuda"}}
    program = build(source, tmp_path, source.with_suffix(".cpp"), *WITH_TORCH, **options)
    assert simulate("gfx942", program) == "8.0 32\n8.0 32 32 32\n"


@pytest.mark.parametrize(("arch", "printed"), [("gfx942", "64 64 64"), ("gfx1100", "32 32 32")])
def test_host_files_follow_the_route_of_the_kernels(tmp_path, arch, printed):
    files = {
        "config.h": """#include <c10/macros/Macros.h>
            #ifdef USE_ROCM
            #define WARP_SIZE 64
            #else
            #define WARP_SIZE 32
            #endif""",
        "host.cpp": '#include "config.h"\nint on_host() { return WARP_SIZE; }',
        "main.cu": """#include <cstdio>
            #include "config.h"
            int on_host();
            __global__ void k(int host) { printf("%d %d %d", host, WARP_SIZE, C10_WARP_SIZE); }
            int main() { k<<<1, 1>>>(on_host()), cudaDeviceSynchronize(); }""",
    }
    program = build(
        write(tmp_path, files) / "main.cu", tmp_path, "host.cpp", *WITH_TORCH, archs=[arch]
    )
    assert simulate(arch, program) == printed


BLAS_CHECKS = """
x, y = torch.rand(2, 300, dtype=torch.double, device="cuda")
expected = y + 3 * x
for stream in (torch.cuda.Stream(), torch.cuda.default_stream()):
    with torch.cuda.stream(stream):
        assert u.axpy(300, 1.5, x.data_ptr(), y.data_ptr()) == stream.cuda_stream
torch.testing.assert_close(y, expected)
assert torch.cuda.current_blas_handle()
"""


class TestUneditedPackage:
    @pytest.fixture
    def project(self, tmp_path):
        return shutil.copytree(TESTS / "packages/torch_unedited", tmp_path / "project")

    @pytest.fixture
    def index(self, tmp_path):
        """An index without torch, with two build requirements, one of which depends on torch."""
        for name, needs in (("static_helper", "Requires-Dist: torch\n"), ("dynamic_helper", "")):
            info = f"{name}-1.0.dist-info"
            with zipfile.ZipFile(tmp_path / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
                wheel.writestr(f"{name}.py", "")
                about = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{needs}"
                wheel.writestr(f"{info}/METADATA", about)
                wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
                wheel.writestr(f"{info}/RECORD", "")
        uv = {"UV_OFFLINE": "1", "UV_FIND_LINKS": tmp_path, "UV_CACHE_DIR": tmp_path / "uv"}
        return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": tmp_path, **uv}

    @pytest.mark.parametrize(
        "installer",
        [
            ["pip"],
            ["run", "--", sys.executable, "-m", "uv", "--no-config", "pip"],
            pytest.param(["run", "--", sys.executable, "-m", "pip"], marks=pytest.mark.slow),
        ],
        ids=["hipbuild", "uv", "pip"],
    )
    def test_it_installs(self, installer, project, index, tmp_path):
        before = snapshot(project)
        site = tmp_path / "site"
        hipbuild(*installer, "install", "--no-deps", "--target", site, project, env=index)
        show = "import torch, unedited as u; print(u.capability, u.total)"
        show += BLAS_CHECKS if installer == ["pip"] else ""
        shown = simulate(ARCH, sys.executable, "-c", show, env={"PYTHONPATH": site})
        assert shown.split() == ["80", str(sum(range(32, 64)))]
        assert (site / "unedited.so").exists()
        if installer == ["pip"]:
            assert snapshot(project) == before
        assert not any(TORCH.parent.glob("*_helper*"))

    def test_an_isolated_build_may_not_fetch_torch(self, project, index, tmp_path):
        write(project, {"pyproject.toml": '[build-system]\nrequires = ["torch"]\n'})
        script = f"{sys.executable} -m pip wheel --no-deps ./project"
        result = hipbuild("run", "--", "sh", "-c", script, cwd=tmp_path, env=index, check=False)
        assert result.returncode
        assert "install.this.package.with.hipbuild.pip" in result.stdout + result.stderr

    def test_a_package_may_depend_on_the_installed_torch(self, index, tmp_path):
        script = f"{sys.executable} -m pip install --dry-run static_helper"
        result = hipbuild("run", "--", "sh", "-c", script, cwd=tmp_path, env=index)
        assert "Would install static" in result.stdout


def test_the_order_of_torchs_entry_points_changes_none_of_its_headers(tmp_path):
    """Precompiled headers count on this."""
    headers = ["ATen/cuda/CUDAContext.h", "c10/cuda/CUDAGuard.h", "cuda.h", "vector", "Python.h"]
    headers += "torch/script.h", "torch/library.h", "torch/extension.h"
    folders = [TORCH / "include", TORCH / "include/torch/csrc/api/include"]
    flags = [f"-I{folder}" for folder in (*folders, sysconfig.get_path("include"))]

    def tokens(order):
        write(tmp_path, {"a.cu": "".join(f"#include <{name}>\n" for name in order)})
        text = nvcc("-E", *flags, tmp_path / "a.cu").stdout
        # A static_assert of TensorImpl's size would show this in its message.
        text = re.sub(r"size_t cuda_version = \d+,", "", text)
        _, *parts = re.split(r'(?m)^# \d+ "(.*)".*', text)
        by_file = defaultdict(list)
        for path, code in zip(parts[::2], parts[1::2], strict=True):
            if path.startswith(str(TORCH)):
                # torch has identical headers in two places, which #pragma once may take for one.
                by_file[Path(path).read_bytes()] += code.split()
        assert len(by_file) > 1000
        return by_file

    assert tokens(headers) == tokens([headers[-1], *headers[:-1]])


def test_the_pretence_is_for_the_project_alone(tmp_path):
    script = """
import json, os, torch, sitecustomize
from torch.utils import cpp_extension as e
print(json.dumps({
    "gpu": [torch.cuda.is_available(), torch.cuda.device_count()],
    "capability": torch.cuda.get_device_properties(0).major,
    "inside torch": eval("is_available()", vars(torch.cuda)),
    "flavour": [torch.version.cuda, bool(torch.version.hip), e.IS_HIP_EXTENSION],
    "builders": [builder.__module__.split(".")[0] for builder in (e.load, e.CUDAExtension)],
    "headers": [os.path.exists(f"{d}/cuda_runtime.h") for d in e.include_paths("cuda")],
    "chained": sitecustomize.own,
}))
"""
    write(tmp_path, {"setup.py": script, "site/sitecustomize.py": "own = True"})
    env = {"PYTHONPATH": tmp_path / "site"}
    result = hipbuild("run", "--", sys.executable, "setup.py", cwd=tmp_path, env=env)
    assert json.loads(result.stdout) == {
        "gpu": [True, 1],
        "capability": 8,
        "inside torch": False,
        "flavour": [None, True, True],
        "builders": ["hipbuild", "hipbuild"],
        "headers": [False, False, False, True],
        "chained": True,
    }
    env["HIPBUILD_ROUTE"] = "cuda"
    result = hipbuild("run", "--", sys.executable, "setup.py", cwd=tmp_path, env=env)
    assert json.loads(result.stdout)["flavour"] == ["12.9", False, False]


def test_a_program_under_exec_gets_torchs_own_answers():
    asked = "torch.version.cuda, torch.version.hip, torch.cuda.is_available(), e.CUDAExtension"
    script = f"import torch, torch.utils.cpp_extension as e; print({asked}.__module__)"
    command = sys.executable, "-c", script
    assert hipbuild("exec", "--", *command).stdout == run(*command).stdout


def test_importing_hipbuild_changes_nothing_in_torch():
    from hipbuild.torch import BuildExtension

    assert BuildExtension.__module__.startswith("hipbuild")
    assert torch.cuda.is_available.__module__ == "torch.cuda"


class TestFlavours:
    @pytest.fixture
    def command(self, tmp_path, monkeypatch):
        from setuptools import Distribution

        from hipbuild.torch import BuildExtension, CUDAExtension

        monkeypatch.chdir(write(tmp_path, {"k.cu": ""}))
        flags = {"nvcc": ["-std=c++14", "-U__HIP_NO_HALF_CONVERSIONS__"]}
        extension = CUDAExtension("a.b", ["k.cu"], extra_compile_args=flags)
        command = BuildExtension(Distribution({"ext_modules": [extension]}))
        command.ensure_finalized()
        return command

    @pytest.mark.parametrize("cuda", [None, "12.4"])
    def test_another_torch_is_refused(self, command, cuda, monkeypatch):
        monkeypatch.setenv("HIPBUILD_BACKEND", "rocm")
        monkeypatch.setattr(torch.version, "hip", None)
        monkeypatch.setattr(torch.version, "cuda", cuda)
        with pytest.raises(SystemExit, match="is not built for ROCm"):
            command.run()

    def test_torch_for_cuda_gets_nvidias_nvcc(self, command, tmp_path, monkeypatch):
        nvcc = write(tmp_path, {"cuda/bin/nvcc": '#!/bin/sh\necho "$@" >arguments; exit 1\n'})
        (nvcc / "cuda/bin/nvcc").chmod(0o755)
        monkeypatch.setenv("CUDA_HOME", str(tmp_path / "cuda"))
        monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", "8.6")
        monkeypatch.setenv("HIPBUILD_ARCH", ARCH)
        monkeypatch.setattr(torch.version, "hip", None)
        monkeypatch.setattr(torch.version, "cuda", "12.4")
        with pytest.raises(SystemExit, match="the build failed"):
            command.run()
        arguments = set(Path("arguments").read_text().split())
        assert {"-gencode=arch=compute_86,code=sm_86", "-DTORCH_EXTENSION_NAME=b"} <= arguments
        assert "-std=c++20" in arguments
        assert not {"-std=c++14", "-DUSE_ROCM=1"} & arguments

    def test_cpp_alone_needs_neither_rocm_nor_a_target(self, tmp_path):
        setup = """
from setuptools import setup
from hipbuild.torch import BuildExtension, CppExtension
setup(ext_modules=[CppExtension("m", ["m.cpp"])], cmdclass={"build_ext": BuildExtension})
"""
        source = "#include <torch/version.h>\nstatic_assert(__cplusplus >= 202002);\n"
        write(tmp_path, {"setup.py": setup, "m.cpp": source})
        run(sys.executable, "setup.py", "build_ext", "-i", cwd=tmp_path, env=NO_ROCM)
        assert any(tmp_path.glob("m.*.so"))


SAMPLE_CHECKS = """
import torch
from torch_ops import axpy, axpy_, evens
from torch.fx.experimental.proxy_tensor import make_fx
for name in ("axpy", "axpy_", "axpy.out", "evens"):
    for key in ("CPU", "CUDA"):
        assert torch._C._dispatch_has_kernel_for_dispatch_key(f"torch_ops::{name}", key)
y, x = torch.rand(5, 3).T, torch.rand(3, 5)
torch.testing.assert_close(axpy(y, x, 2), y + 2 * x)
torch.library.opcheck(axpy.default, (y, x, 2.0))
torch.library.opcheck(axpy_.default, (y, x, 2.0))
torch.library.opcheck(axpy.out, (y, x, 2.0), {"out": torch.empty(3, 5)})
torch.library.opcheck(evens.default, (y,))

def through_a_view(y, x):
    y, out = y.clone(), torch.empty_like(x)
    axpy_(evens(y), evens(x), 2.0)
    axpy.out(y, x, 1.0, out=out)
    return out

expected = y + x
expected[::2] += 2 * x[::2]
graph = make_fx(torch.func.functionalize(through_a_view))(y, x)
for function in (through_a_view, graph):
    torch.testing.assert_close(function(y, x), expected)
operators = [node.target for node in graph.graph.nodes if node.op == "call_function"]
assert axpy.default in operators
assert not any(operator._schema.is_mutable for operator in operators)
"""


def test_the_sample_is_right_and_a_wrong_kernel_is_not(tmp_path):
    hipbuild(
        "pip", "install", "--no-deps", "-t", tmp_path, REPOSITORY / "sample_extension/torch_ops"
    )
    run(sys.executable, "-c", SAMPLE_CHECKS, cwd=tmp_path)
    (record,) = tmp_path.glob("*.dist-info/hipbuild.json")
    assert json.loads(record.read_bytes())["torch"] == torch.__version__

    here = TESTS / "integration/torch"
    nvcc(here / "wrong_axpy.cu", "-shared", "-Xcompiler=-fPIC", "-o", tmp_path / "wrong.so")
    printed = pytest_on_the_simulator(here / "sample_on_gpu.py", tmp_path, check=False)
    assert "5 of 6 passed tests made 5 launches of 4 different kernels" in printed, printed
    assert "1 of 1 failed tests made 1 launches" in printed
    assert re.search(r"FAILED \S+::test_a_wrong_kernel", printed)
    assert "Tensor-likes are not close" in printed


@pytest.mark.slow
def test_load_inline_binds_functions_of_tensors():
    code = """
import torch
from hipbuild.torch import load_inline
cuda = '''#include <c10/cuda/CUDAStream.h>
__global__ void k(float* p) { *p = 1; }
void on_gpu(torch::Tensor t) {
  k<<<1, 1, 0, at::cuda::getCurrentCUDAStream()>>>(t.data_ptr<float>());
}'''
cpp = "void on_gpu(torch::Tensor); torch::Tensor twice(torch::Tensor t) { return t + t; }"
module = load_inline("inline_ops", cpp, cuda, functions=["twice", "on_gpu"])
values = torch.zeros(2, device="cuda")
module.on_gpu(values)
print(module.twice(values).tolist())
"""
    assert simulate(ARCH, sys.executable, "-c", code) == "[2.0, 0.0]\n"


@pytest.mark.slow
def test_a_cmake_project(tmp_path):
    prefix = f"-DCMAKE_PREFIX_PATH={torch.utils.cmake_prefix_path}"
    hipbuild("run", "--", "cmake", "-S", TESTS / "packages/torch_cmake", "-B", tmp_path, prefix)
    hipbuild("run", "--", "cmake", "--build", tmp_path)
    assert "fill_kernel" in hipbuild("inspect", tmp_path / "libops.so").stdout
