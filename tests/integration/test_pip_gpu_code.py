"""No route installs a CUDA package without GPU code and without saying so."""

import json
import shlex
import sys

import pytest
from projects import OFFLINE, hollow_wheel, install, installed, project, sdist
from support import ARCH, ARCHS, hipbuild, write

KERNEL = {"k.cu": "__global__ void k() {}"}
NVCC = "sh('nvcc -shared -Xcompiler -fPIC k.cu -o k.so'); out['k.so'] = Path('k.so')"
ALLOCATES = 'extern "C" int f(void** p) { return cudaMalloc(p, 4); }\n'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gpu", "holds no AMD GPU code"),
        ("-e ./gpu", "holds no AMD GPU code"),
        ("./beside", "such as ../gpu/cuda/k.cu"),
        ("damaged", "cannot get the source of damaged"),
    ],
)
def test_a_listed_package_is_refused(tmp_path, line, message):
    files = {"cuda/k.cu": KERNEL["k.cu"], "cuda/CMakeCache.txt": ""}
    sdist(tmp_path / "index", project(tmp_path / "gpu", files=files))
    project(tmp_path / "beside", files={"Makefile": "SOURCES = ../gpu/cuda/*.cu"})
    write(tmp_path, {"r.txt": line, "index/damaged-1.0.tar.gz": "no archive"})
    result = install(tmp_path, "-f", "index", "-r", "r.txt", check=False)
    assert (result.returncode, installed(tmp_path / "site")) == (1, [])
    assert message in result.stderr


def test_what_is_left_to_pip_is_named(tmp_path):
    sdist(tmp_path / "index", project(tmp_path / "gpu", files=KERNEL))
    sdist(tmp_path / "index", project(tmp_path / "plain", more="Requires-Dist: gpu\n"))
    hollow_wheel(tmp_path / "index", "published")
    write(tmp_path, {"r.txt": "plain\npublished"})
    for _ in ("built", "from pip's cache"):
        result = install(tmp_path, "-f", "index", "-r", "r.txt", "-U", "--cache-dir=cache")
        assert "gpu has CUDA sources such as k.cu, but is not built for AMD" in result.stderr
        assert "pip finds only wheels: published\n" in result.stderr


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_an_installer_in_a_script_is_reported(tmp_path, tool):
    sdist(tmp_path / "index", project(tmp_path / "gpu", files=KERNEL))
    hollow_wheel(tmp_path / "index", "published")
    start = "uv pip" if tool == "uv" else f"{shlex.quote(sys.executable)} -m pip"
    env = {**OFFLINE, "UV_CACHE_DIR": tmp_path / "cache", "UV_PYTHON": sys.executable}
    for name, message in (("gpu", f"no AMD GPU code for {ARCH}"), ("published", "did not build")):
        script = f"{start} install --no-index -f index --target site {name}"
        assert message in hipbuild("run", "sh", "-c", script, cwd=tmp_path, env=env).stderr


@pytest.mark.parametrize("rest", ["int f() { return 1; }", ALLOCATES], ids=["idle", "allocates"])
def test_kernels_that_were_compiled_out_do_not_count(tmp_path, rest):
    source = f"#ifdef NEVER\n{KERNEL['k.cu']}\n#endif\n{rest}"
    result = install(tmp_path, project(tmp_path / "p", NVCC, {"k.cu": source}), check=False)
    assert (result.returncode, installed(tmp_path / "site")) == (1, [])
    assert f"for {ARCH}, though the package has CUDA sources such as k.cu" in result.stderr


def test_an_editable_build_may_not_keep_code_for_another_target(tmp_path):
    rule = "k.so: k.cu\n\tnvcc -shared -Xcompiler -fPIC k.cu -o k.so"
    code = "sh('make'); out['k.so'] = Path('k.so')"
    source = project(tmp_path / "p", code, {**KERNEL, "Makefile": rule})
    hipbuild("run", "--arch", ARCHS[1], "make", cwd=source)
    result = install(tmp_path, "-e", source, check=False)
    assert f"{source}/k.so: error: the build in place kept this file" in result.stderr
    assert installed(tmp_path / "site") == []


def test_linking_the_runtime_is_not_calling_it(tmp_path):
    source = project(tmp_path / "p", NVCC, {"k.cu": "__device__ int x; int f() { return 1; }"})
    said = install(tmp_path, "--quiet", source, check=False).stderr
    assert "holds no AMD GPU" in said
    assert "[0:" not in said  # No progress.


@pytest.mark.parametrize(
    "text",
    [
        f"// No __global__ here.\n{ALLOCATES}",
        "#include <cublas_v2.h>\ntemplate <class T> __global__ void unused() {}\n"
        f"int g(cublasHandle_t* h) {{ return cublasCreate(h); }}\n{ALLOCATES}",
    ],
    ids=["runtime", "cuBLAS"],
)
def test_calling_libraries_without_kernels_is_a_result_of_its_own(tmp_path, text):
    source = project(tmp_path / "p", NVCC, {"k.cu": text})
    said = "calls GPU libraries, has no kernels"
    assert said in install(tmp_path, source).stderr
    assert said in hipbuild("inspect", tmp_path / "site/k.so").stdout
    shown = json.loads(hipbuild("inspect", "--json", tmp_path / "site/k.so").stdout)
    assert shown["kernels"] == [] and "hipMalloc" in shown["calls"]
