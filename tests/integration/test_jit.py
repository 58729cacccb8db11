"""`hipbuild.load` and `hipbuild.load_inline`, without torch."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ARCH, run, simulate, write

from hipbuild import HipBuildError, load, load_inline

MODULE = """
#include <Python.h>
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
long answer();
PyMODINIT_FUNC JOIN(PyInit_, TORCH_EXTENSION_NAME)() {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "m", nullptr, -1};
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "answer", answer());
  return module;
}
"""
THRUST = """
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
__global__ void sort_digits(int number, long* out) {
  int digits[] = {number / 100, number / 10 % 10, number % 10};
  thrust::sort(thrust::seq, digits, digits + 3);
  *out = digits[0] * 100 + digits[1] * 10 + digits[2];
}
long sorted(int number) {
  long *device, result;
  cudaMalloc(&device, sizeof result);
  sort_digits<<<1, 1>>>(number, device);
  cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}
"""
NO_PROGRAM_MAY_START = """
def watch(event, arguments):
    assert event not in ("subprocess.Popen", "os.posix_spawn", "os.exec", "os.system"), arguments
sys.addaudithook(watch)
"""


@pytest.fixture(autouse=True)
def no_target(monkeypatch):
    """C++ alone needs neither ROCm nor a target. `run` sets the target again."""
    monkeypatch.delenv("HIPBUILD_ARCH", raising=False)


def script(*arguments, **options):
    return f"import hipbuild; module = hipbuild.load_inline(*{arguments!r}, **{options!r})\n"


def test_thrust_in_a_kernel_and_no_compiler_the_second_time(tmp_path):
    code = script(
        "digits",
        "long sorted(int);",
        THRUST,
        functions={"sorted": 'Sorts "digits".'},
        extra_cuda_cflags=["-fno-signed-zeros", "-gencode arch=compute_80,code=sm_80"],
    )
    code += "assert 'torch' not in sys.modules; print(module.sorted(931), module.sorted.__doc__)"
    first = simulate(ARCH, sys.executable, "-c", "import sys\n" + code)
    assert first.startswith("139 ")
    assert 'Sorts "digits".' in first
    watched = f"import sys{NO_PROGRAM_MAY_START}{code}"
    assert simulate(ARCH, sys.executable, "-c", watched, cwd=tmp_path) == first


@pytest.mark.core
def test_changed_source_is_reloaded_and_judged_by_content(tmp_path):
    # The compiler would give both versions one copy of this variable.
    code = '#include "value.h"\ninline long& kept() { static long v = VALUE; return v; }\n'
    write(tmp_path, {"a b/m.cpp": MODULE + code + "long answer() { return kept(); }"})

    def with_value(value):
        header = write(tmp_path, {"a b/value.h": f"#define VALUE {value}"}) / "a b/value.h"
        os.utime(header, (0, 0))
        return load("changing", tmp_path / "a b/m.cpp", build_directory=tmp_path)

    first, second = with_value(1), with_value(2)
    assert (first.answer, second.answer, second.__name__) == (1, 2, "changing")
    assert with_value(2) is second
    assert (tmp_path / "changing.so").exists()


def test_bound_functions_are_reloaded():
    modules = [load_inline("bound", f"int f() {{ return {n}; }}", functions="f") for n in (1, 2)]
    assert [module.f() for module in modules] == [1, 2]


def test_racing_processes_compile_once_even_after_one_was_killed(tmp_path):
    compiler = f"""#!/bin/sh
case "$*" in *" -c "*) echo >>{tmp_path}/calls ;; esac
[ -z "$HANG" ] || exec sleep 600
exec c++ "$@"
"""
    (write(tmp_path, {"cxx": compiler}) / "cxx").chmod(0o755)
    code = script("raced", MODULE + "long answer() { return 7; }") + "print(module.answer)"
    command, env = [sys.executable, "-c", code], {"CXX": str(tmp_path / "cxx")}
    with subprocess.Popen(
        command, env={**os.environ, **env, "HANG": "1"}, start_new_session=True
    ) as hung:
        while hung.poll() is None and not (tmp_path / "calls").exists():
            time.sleep(0.05)
        os.killpg(hung.pid, signal.SIGKILL)
    with ThreadPoolExecutor() as pool:
        printed = list(pool.map(lambda _: run(*command, env=env).stdout, range(3)))
    assert printed == ["7\n"] * 3
    assert (tmp_path / "calls").read_text().count("\n") == 2


def test_a_damaged_library_is_built_again():
    code = script("damaged", MODULE + "long answer() { return 8; }")
    os.truncate(run(sys.executable, "-c", code + "print(module.__file__)").stdout.strip(), 100)
    assert run(sys.executable, "-c", code + "print(module.answer)").stdout == "8\n"


def test_a_standalone_program(tmp_path):
    source = write(tmp_path, {"p.cpp": "int main() { return STATUS; }"}) / "p.cpp"
    program = load("p", source, ["-O1 -DSTATUS=3"], is_python_module=False, is_standalone=True)
    assert run(program, check=False).returncode == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a-b", "int x;"), "cannot be a module's name"),
        (("empty", ""), "has no source"),
        (("broken", "int x = y;"), r"main\.cpp:1:\d+: error"),
        (("aimless", "", "int x;"), "no AMD GPU target is set"),
    ],
)
def test_errors(arguments, message):
    with pytest.raises(HipBuildError, match=message):
        load_inline(*arguments)
