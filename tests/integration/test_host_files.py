"""Which compiler a host file gets, and that its object links with the others."""

import ctypes
import sys

import pytest
from support import build, nvcc, run, simulate, write

SETUP = """
from setuptools import setup
from hipbuild import BuildExtension, CUDAExtension
flags = {"cxx": %r}
module = CUDAExtension("m", %r, include_dirs=["library"], extra_compile_args=flags,
                       extra_link_args=["-fopenmp"])
setup(ext_modules=[module], cmdclass={"build_ext": BuildExtension})
"""
# pyport.h marks a folder as a library's.
LIBRARY = {
    "library/pyport.h": "",
    "library/torch/extension.h": """#pragma once
#include <omp.h>
template <int Threads> int team_size() {
  int size = 0;
#pragma omp parallel num_threads(Threads) reduction(+ : size)
  size += 1;
  return size;
}
""",
}
REPORT = """
extern "C" int %s() {
#ifdef __clang__
  return -(%s);
#else
  return %s;
#endif
}
"""
TORCH = "#include <torch/extension.h>\n"
FILES = {
    "plain": (TORCH, "1"),
    "parallel": (TORCH, "team_size<3>()"),
    "gcc_only": (TORCH, "__builtin_has_attribute(int, aligned) + 1"),
    "no_torch": ("", "1"),
}


def results(folder, flags, env=None):
    """Build a module, and return the value of each file's expression: negated if clang built it."""
    sources = {f"{n}.cpp": start + REPORT % (n, x, x) for n, (start, x) in FILES.items()}
    write(folder, {"setup.py": SETUP % (flags, list(sources)), **sources, **LIBRARY})
    env = {"CC": None, "CXX": None, **(env or {})}
    run(sys.executable, "setup.py", "build_ext", "-i", cwd=folder, env=env)
    library = ctypes.CDLL(next(folder.glob("m.*.so")))
    return {name: library[name]() for name in FILES}


@pytest.mark.core
def test_clang_gets_the_torch_files_that_it_can_compile_alike(tmp_path):
    expected = {"plain": -1, "parallel": 3, "gcc_only": 1, "no_torch": 1}
    assert results(tmp_path, ["-fopenmp"]) == expected


@pytest.mark.parametrize(("flag", "env"), [("-O2", {"CXX": "g++"}), ("-ffast-math", {})])
def test_a_chosen_compiler_or_arithmetic_keeps_gcc(tmp_path, flag, env):
    assert results(tmp_path, ["-fopenmp", flag], env)["plain"] == 1


def test_templates_have_the_same_names_as_in_gcc(tmp_path):
    declaration = """
#include <type_traits>
template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> T in_%s(T x)"""
    definition = " { return x + %d; }\ntemplate int in_%s(int);\n"
    host = f"{declaration % 'cpp'}{definition % (1, 'cpp')}{declaration % 'cu'};"
    write(tmp_path, {"host.cpp": host + "\nint both() { return in_cu(0); }"})
    main = f"{declaration % 'cu'}{definition % (2, 'cu')}{declaration % 'cpp'};\nint both();\n"
    main += '#include <cstdio>\nint main() { printf("%d", in_cpp(both())); }'
    assert simulate("gfx942", build(main, tmp_path, "host.cpp", archs=["gfx942"])) == "3"


@pytest.mark.core
def test_a_host_compiler_keeps_its_noinline_attribute(tmp_path):
    text = "#include <cuda_runtime.h>\n[[__gnu__::__noinline__]] int main() { return 3; }\n"
    nvcc("main.cpp", cwd=write(tmp_path, {"main.cpp": text}))
    assert run(tmp_path / "a.out", check=False).returncode == 3
