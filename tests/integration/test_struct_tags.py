"""Handles in C++ signatures, between files that see them by either vendor's header or by none."""

import pytest
from support import hipbuild, nvcc, run, write

TAGS = ["CUstream_st", "CUevent_st", "CUgraph_st", "CUgraphExec_st", "CUctx_st", "cudaArray"]
PLAIN = "".join(f"struct {tag};" for tag in TAGS) + "\n#define HANDLES " + "*, ".join(TAGS) + "*\n"
CUDA = """#include <cuda.h>
    #include <cuda_runtime.h>
    #define HANDLES cudaStream_t, CUevent, cudaGraph_t, cudaGraphExec_t, CUcontext, cudaArray_t
"""
DECLARED = """
    int first(HANDLES), second(HANDLES), third(HANDLES);
    template <int N> int scaled(HANDLES);
    #define NONE 0, 0, 0, 0, 0, 0
"""
SOURCES = {
    "main": "int main() { return first(NONE) + scaled<10>(NONE); }",
    "first": """int first(HANDLES) { return 1 + second(NONE); }
        template <int N> int scaled(HANDLES) { return 4 * N; }
        template int scaled<10>(HANDLES);""",
    "second": "int second(HANDLES) { return 2 + third(NONE); }",
    "third": "int third(HANDLES) { return 4; }",
}


def program(folder, **files):
    """Each file is a suffix, the start of its text, and the command that compiles it."""
    for name, (suffix, start, command) in files.items():
        write(folder, {name + suffix: start + DECLARED + SOURCES[name]})
        command(name + suffix)
    objects = [f"{name}.o" for name in files]
    nvcc("-ccbin", "g++", *objects, cwd=folder)
    return run(folder / "a.out", check=False).returncode


@pytest.mark.core
def test_files_without_a_cuda_header_call_and_are_called(tmp_path):
    def plain(name):
        run("g++", "-c", name, cwd=tmp_path)

    def by_host_compiler(name):
        command = f'g++ -c {name} -I"$CUDA_HOME/include"'
        hipbuild("run", "--", "sh", "-c", command, cwd=tmp_path)

    files = {
        "main": (".cpp", PLAIN, plain),
        "first": (".cpp", CUDA, by_host_compiler),
        "second": (".cu", CUDA, lambda name: nvcc("-c", name, cwd=tmp_path)),
        "third": (".cpp", PLAIN, plain),
    }
    assert program(tmp_path, **files) == 47


@pytest.mark.core
def test_a_port_and_plain_cuda_call_each_other(tmp_path):
    def compile_with(*flags):
        return lambda name: nvcc("-c", name, *flags, cwd=tmp_path)

    files = {
        "main": (".cpp", CUDA, compile_with("-DUSE_ROCM")),
        "first": (".cu", CUDA, compile_with()),
        "second": (".cpp", CUDA, compile_with("-DUSE_ROCM", "-g")),
        "third": (".cpp", PLAIN, compile_with()),
    }
    assert program(tmp_path, **files) == 47
    symbols = run("nm", "--demangle", "--undefined-only", "main.o", cwd=tmp_path).stdout
    assert "first(ihipStream_t*" in symbols


def test_each_librarys_handle_is_a_type_of_its_own(tmp_path):
    source = """#include <memory>
        typedef struct cublasContext* cublasHandle_t;
        #include <cusolverDn.h>
        #include <cusparse.h>
        struct End {
          void operator()(cublasHandle_t handle) { cublasDestroy(handle); }
          void operator()(cusparseHandle_t handle) { cusparseDestroy(handle); }
          void operator()(cusolverDnHandle_t handle) { cusolverDnDestroy(handle); }
        };
        std::unique_ptr<cublasContext, End> blas;
        std::unique_ptr<std::remove_pointer_t<cusparseHandle_t>, End> sparse;
    """
    nvcc("-c", write(tmp_path, {"host.cpp": source}) / "host.cpp", cwd=tmp_path)
