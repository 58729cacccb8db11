"""Writes a file that uses each name in the tables with the type that NVIDIA gives it.

NVIDIA's own toolkit can compile the file too, which checks the tables.
"""

import re

from hipbuild.components import names

RUNTIME = {
    "runtime": "cuda_runtime.h cuda_profiler_api.h",
    "driver": "cuda.h cudaProfiler.h",
    "driver_typedefs": "cudaTypedefs.h cudaProfilerTypedefs.h",
    "complex": "cuComplex.h",
    "nvtx": "nvtx3/nvToolsExt.h nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h",
    "nvml": "nvml.h",
}
LIBRARIES = {
    "nvrtc": "nvrtc.h",
    "cublas": "cublas_v2.h",
    "cublas_v2": "cublas_v2.h",
    "cublaslt": "cublasLt.h",
    "curand": "curand.h",
    "cufft": "cufft.h cufftXt.h",
    "cusparse": "cusparse.h",
    "cusolver": "cusolverDn.h cusolverSp.h cusolverRf.h cusolverSp_LOWLEVEL_PREVIEW.h",
}
DEVICE_LIBRARIES = {"curand_kernel": "curand_kernel.h curand_mtgp32_host.h"}
# The last is so only on ROCm 5.
CXX_ONLY = re.compile(r"__half|__nv_bfloat16|cuda\w+SurfaceObject")
# PyTorch hands out ROCm's struct, which lacks what CUDA 13 added.
PARTIAL = "cudaDeviceProp", "cudaExternalSemaphoreHandleDesc", "cudaXtDesc_t"


def uses(tables, version, is_c, is_port=False, keep=lambda row: True):
    lines = [f"#include <{header}>" for headers in tables.values() for header in headers.split()]
    lines.append("#include <stddef.h>")
    for table in tables:
        for number, row in enumerate(names.rows(table, names.version_number(version))):
            if keep(row) and not (is_c and CXX_ONLY.search(row.cuda + row.detail)):
                lines += _uses(row, f"{table}_{number}", is_c, is_port)
    return "\n".join(lines) + "\n"


def _uses(row, own, is_c, is_port):
    name, detail = row.cuda, row.detail
    if row.prototype:
        pointer = re.sub(r" HIPBUILD_DEFAULT\(\w+\)", "", row.prototype).replace("@", f"(*{own})")
        yield f"{pointer} = {name};"
    elif row.is_function:
        if not is_c and row.treatment not in ("refuse", "differs"):
            yield f"namespace {own} {{ using ::{name}; }}"
    elif row.treatment == "differs":
        return
    elif row.treatment == "entry":
        yield f"{name} {own} = {detail};"
    elif row.is_type:
        yield from _type_uses(row, own, is_c, is_port)
    elif detail.startswith("#define @("):
        yield f"#ifndef {name}\n#error {name}\n#endif"
    elif "@" in detail:
        yield f"#ifndef {name}\nint {own} = sizeof({name});\n#endif"
    else:
        enum, number = detail.split()
        # In C, an enumerator is an int.
        yield f"enum {{ {own}_case = {name} }};" if is_c else f"constexpr {enum} {own} = {name};"
        if row.treatment != "rename" and not is_port and int(number) < names.ONLY_IN_CUDA:
            yield f'{"_Static_assert" if is_c else "static_assert"}({name} == {number}, "{name}");'


def _type_uses(row, own, is_c, is_port):
    keyword = "enum" if row.treatment == "enum" else row.detail.split()[0]
    is_tag = keyword in ("struct", "union", "enum") and not row.cuda.endswith("_t")
    if keyword not in ("struct", "union", "enum"):
        yield f"{row.cuda}* {own}_named;"
    yield f"{keyword if is_tag else ''} {row.cuda}* {own};" if is_tag or not is_c else ""
    is_whole = row.cuda not in PARTIAL and not (is_port and row.treatment == "mirror")
    if keyword in ("struct", "union") and is_whole and not is_c:
        outermost = row.detail.partition("{")[2].rpartition("}")[0]
        while "{" in outermost:
            outermost = re.sub(r"\{[^{}]*\}", "?", outermost)
        for index, member in enumerate(outermost.split(";")):
            found = re.fullmatch(r" ([^?]+) (\w+)((\[\d+\])*)", member)
            if found and not re.match("_*(reserved|pad|internal)", found[2]):
                # Only a member of this very type has such an address.
                pointer = f"__typeof__({found[1]}{found[3]})* {own}_{index}({row.cuda}* whole)"
                yield f"{pointer} {{ return &whole->{found[2]}; }}"
