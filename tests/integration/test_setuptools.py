"""BuildExtension, on the project in tests/packages/mixed and on smaller ones."""

import os
import re
import shutil
import sys
import tarfile
import zipfile
from importlib import util
from pathlib import Path

import pytest
from support import ARCH, ARCHS, ROCM, TESTS, compiled, device_code, run, simulate, snapshot, write

from hipbuild.build import wheel_record

SHOW = "from mixed import gpu, plain, stable; print(*gpu.values(), plain.__doc__, stable.__file__)"
SETUP = """
from setuptools import setup
from hipbuild import BuildExtension, CppExtension, CUDAExtension
setup(name="small", packages=[], ext_modules=[{}], cmdclass={{"build_ext": {}}})
"""
KERNEL = "__global__ void fill(int* out) { *out = 7; }\n"


@pytest.fixture
def mixed(tmp_path):
    return shutil.copytree(TESTS / "packages/mixed", tmp_path / "mixed")


def setup_py(project, *arguments, **options):
    return run(sys.executable, "setup.py", *arguments, cwd=project, **options)


def small(folder, modules, files, command="BuildExtension"):
    return write(folder, {"setup.py": SETUP.format(modules, command), **files})


def remade(result):
    return set(re.findall(r"\] Compiling (.*)", result.stdout))


@pytest.mark.core
def test_builds_and_then_rebuilds_only_what_changed(mixed):
    def build(**env):
        return setup_py(mixed, "build_ext", "--inplace", env=env)

    def values(arch=ARCH):
        return simulate(arch, sys.executable, "-B", "-c", SHOW, cwd=mixed).split()

    before = snapshot(mixed)
    first = build()
    assert "[8/8]" in first.stdout
    assert values() == ["6", "64", "1000", "4", "plain", str(mixed / "mixed/stable.abi3.so")]
    added = {name for name in snapshot(mixed) if name not in before}
    assert all(name.startswith("build/") or name.endswith(".so") for name in added)

    unchanged = build(MAX_JOBS=1)
    assert "no work to do" in unchanged.stdout

    header = mixed / "include/mixed/factor.cuh"
    dates = header.stat()
    header.write_text(header.read_text().replace("3", "4"))
    os.utime(header, ns=(dates.st_atime_ns, dates.st_mtime_ns))
    assert (remade(build()), values()[0]) == ({"src/first.cu"}, "8")

    build(HIPBUILD_ARCH=ARCHS[1])
    assert values(ARCHS[1])[:2] == ["8", "32"]


def test_a_header_that_appears_or_disappears_is_noticed(tmp_path):
    source = "#include <n.h>\n__global__ void k(int* p) { *p = N; }"
    files = {"k.cu": source, "low/n.h": "#define N 1", "high/keep": ""}
    small(tmp_path, 'CUDAExtension("m", ["k.cu"], include_dirs=["high", "low"])', files)

    def code():
        setup_py(tmp_path, "build_ext", "-b", "out")
        return device_code(next(tmp_path.glob("out/*.so")))

    low = code()
    write(tmp_path, {"high/n.h": "#define N 2"})
    assert code() != low
    (tmp_path / "high/n.h").unlink()
    assert code() == low
    (tmp_path / "low/n.h").unlink()
    assert "'n.h' file not found" in setup_py(tmp_path, "build_ext", check=False).stdout


@pytest.mark.core
def test_odd_characters_reach_the_compiler_intact(tmp_path):
    odd = "a b'c$d;e#f,é|(g)&"
    text = f'{odd} "q" \\ `x` $(y)'
    literal = '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    body = '#include <h.h>\nextern "C" const char* NAME(cudaStream_t) { return TEXT; }'
    files = {
        f"{odd}/k {odd}.cu": body.replace("NAME", "device"),
        f"{odd}/k {odd}.cpp": body.replace("NAME", "host"),
        f"{odd}/inc/h.h": "#include <cuda_runtime.h>\nextern cudaEvent_t event;",
    }
    module = f"CUDAExtension('m', {list(files)[:2]!r}, [{odd + '/inc'!r}], [('TEXT', {literal!r})])"
    project = small(tmp_path / odd, module, files)
    env = {"HIPBUILD_CACHE_DIR": tmp_path / f"cache {odd}"}
    setup_py(project, "build_ext", "-b", "out", "-t", f"temp {odd}", env=env)
    binary = next(project.glob("out/*.so")).read_bytes()
    assert text.encode() + b"\0" in binary
    assert not compiled(setup_py(project, "build_ext", "-b", "out", "-t", f"temp {odd}", env=env))


def test_an_sdist_holds_the_headers_and_only_originals(mixed, tmp_path):
    setup_py(mixed, "sdist", "-d", tmp_path, env={"HIPBUILD_ROCM_PATH": "/nowhere"})
    with tarfile.open(tmp_path / "mixed-1.0.tar.gz") as sdist:
        packed = {m.name.split("/", 1)[1]: sdist.extractfile(m).read() for m in sdist if m.isfile()}
    own = {k: v for k, v in packed.items() if not re.search(r"egg-info|PKG-INFO|setup\.cfg", k)}
    assert own == snapshot(TESTS / "packages/mixed")


def test_a_subclass_sees_each_module_built_and_options_apply(tmp_path):
    command = (
        "type('Own', (BuildExtension,), {'build_extension': lambda self, ext: ("
        "BuildExtension.build_extension(self, ext), open(self.get_ext_fullpath(ext.name)))})"
        f".with_options(arch={ARCHS[1]!r}, no_python_abi_suffix=True, use_ninja=False)"
    )
    small(tmp_path, 'CUDAExtension("m", ["k.cu"])', {"k.cu": KERNEL}, command)
    setup_py(tmp_path, "build_ext", "-i")
    assert list(device_code(tmp_path / "m.so")) == [ARCHS[1]]


def test_host_modules_need_no_rocm_and_optional_ones_may_fail(tmp_path):
    modules = 'CppExtension("good", ["a.cpp"]), CppExtension("bad", ["b.cpp"], optional=True)'
    small(tmp_path, modules, {"a.cpp": "", "b.cpp": "nonsense"})
    env = {"HIPBUILD_ROCM_PATH": "/nowhere", "HIPBUILD_ARCH": None}
    assert "bad does not build" in setup_py(tmp_path, "build_ext", "-i", env=env).stderr
    assert [path.name.split(".")[0] for path in tmp_path.glob("*.so")] == ["good"]


@pytest.mark.core
@pytest.mark.parametrize(
    ("source", "env", "message"),
    [
        ("k.cu", {"HIPBUILD_ROCM_PATH": "/nowhere"}, "not a ROCm installation"),
        ("k.cu", {"HIPBUILD_ARCH": None, "HIPBUILD_BACKEND": "rocm"}, "no AMD GPU target is set"),
        ("k.cu", {"HIPBUILD_ARCH": "gfx924"}, "Did you mean gfx942?"),
        ("j.cu", {}, "the source file j.cu does not exist"),
        ("bad.cu", {}, "bad.cu:2:9: error: use of undeclared identifier 'nonsense'"),
    ],
)
def test_one_clear_message(tmp_path, source, env, message):
    small(
        tmp_path,
        f"CUDAExtension('m', [{source!r}])",
        {"k.cu": KERNEL, "bad.cu": "\nint x = nonsense;"},
    )
    result = setup_py(tmp_path, "build_ext", env=env, check=False)
    output = result.stdout + result.stderr
    assert result.returncode == 1
    assert output.count(message) == output.count("hipbuild: error:") == 1
    assert "Traceback" not in output


@pytest.mark.core
@pytest.mark.distribution
def test_the_cuda_backend_uses_nvidias_nvcc(tmp_path):
    spec = util.find_spec("nvidia")
    homes = [Path(folder, "cu13") for folder in (spec.submodule_search_locations if spec else ())]
    if not any((home / "bin/nvcc").exists() for home in homes):
        pytest.skip("needs NVIDIA's nvcc wheel, from the extra `nvidia`")
    files = {"k.cu": KERNEL + "const char* text = TEXT;", "h.cpp": "#include <cuda_runtime.h>"}
    small(tmp_path, """CUDAExtension("m", ["k.cu", "h.cpp"], [], [("TEXT", '"a, b"')])""", files)
    setup_py(tmp_path, "build_ext", "-i", env={"HIPBUILD_BACKEND": "cuda", "CUDA_HOME": homes[0]})
    (module,) = tmp_path.glob("*.so")
    listing = run("readelf", "-dSW", module).stdout
    assert ".nv_fatbin" in listing
    assert "libcudart" in listing
    assert "hip" not in listing
    assert b"a, b\0" in module.read_bytes()


def test_an_edited_cython_source_with_its_old_date_is_noticed(tmp_path):
    files = {"m.pyx": 'include "v.pxi"', "v.pxi": "value = 1"}
    small(tmp_path, 'CppExtension("m", ["m.pyx"], extra_compile_args=["-O0", "-g0"])', files)
    for value in (1, 2):
        os.utime(write(tmp_path, {"v.pxi": f"value = {value}"}) / "v.pxi", (1e9, 1e9))
        setup_py(tmp_path, "build_ext", "-i")
        shown = run(sys.executable, "-c", "import m; print(m.value)", cwd=tmp_path).stdout
        assert shown == f"{value}\n"
    assert "no work to do" in setup_py(tmp_path, "build_ext", "-i").stdout


def test_a_wheel_has_a_record_without_hipbuild_pip(tmp_path):
    small(tmp_path, 'CUDAExtension("m", ["k.cu"])', {"k.cu": KERNEL})
    for _ in ("compiled", "with no work to do"):
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=tmp_path)
        (wheel,) = tmp_path.glob("dist/*.whl")
        assert wheel_record.read(wheel) == ([ARCH], "{}.{}".format(*ROCM.version), "port", None)
    listing = zipfile.Path(wheel, "small-0.0.0.dist-info/RECORD").read_text()
    assert "dist-info/hipbuild.json,sha256=" in listing
