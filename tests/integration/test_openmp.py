"""OpenMP in .cu files, beside code that gcc compiled."""

import pytest
from support import ARCH, ROCM, TESTS, build, compile_error, nvcc, run, simulate, write

PROGRAMS = TESTS / "integration/openmp"
OPENMP = "-Xcompiler=-fopenmp"
# Spinning threads would take most of the time on a busy machine.
PASSIVE = {"OMP_WAIT_POLICY": "passive"}
TEAM = """
int team_%s() {
  int size = 0;
#pragma omp parallel num_threads(3) reduction(+ : size)
  ++size;
  return size;
}
"""


@pytest.mark.core
def test_directives_do_what_they_do_with_gcc(tmp_path):
    sources = [PROGRAMS / "directives.cu", PROGRAMS / "gcc.cpp"]
    nvcc("-c", *sources, OPENMP, cwd=tmp_path)
    hip = ROCM.library("amdhip64")
    run("g++", "directives.o", "gcc.o", "-fopenmp", hip, f"-Wl,-rpath={hip.parent}", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "a.out", env=PASSIVE) == "done\n"
    run("g++", "-fopenmp", "-x", "c++", *sources, "-o", tmp_path / "reference")
    assert run(tmp_path / "reference", env=PASSIVE).stdout == "done\n"


def test_relocatable_objects_link_with_libgomp_alone(tmp_path):
    main = "__global__ void k() {}\nint team_b();\n" + TEAM % "a"
    main += 'int main() { k<<<1, 1>>>(); printf("%d %d", team_a(), team_b()); }'
    write(tmp_path, {"a.cu": main, "b.cu": TEAM % "b"})
    nvcc("-dc", "a.cu", "b.cu", OPENMP, cwd=tmp_path)
    nvcc("a.o", "b.o", "-lgomp", cwd=tmp_path)
    assert simulate(ARCH, tmp_path / "a.out") == "3 3"


def test_the_option_alone_needs_no_library(tmp_path):
    nvcc("-c", write(tmp_path, {"a.cu": "int main() {}"}) / "a.cu", OPENMP, cwd=tmp_path)
    build(tmp_path / "a.o", tmp_path, archs=[ARCH])


def test_what_is_not_served_is_an_error_at_its_line(tmp_path):
    source = """void prefix_sums(int* values) {
        #pragma omp parallel for ordered(1)
        for (int i = 1; i < 9; ++i) {
            #pragma omp ordered depend(sink : i - 1)
            values[i] += values[i - 1];
            #pragma omp ordered depend(source)
        }
    }"""
    messages = compile_error(source, tmp_path, OPENMP)
    assert "main.cu:2: error: OpenMP in a file with GPU code does not support an ord" in messages
    assert not (tmp_path / "main.o").exists()
