"""The headers that declare CUDA's API names, made from the name tables for one ROCm.

They serve files that are not translated, names that exist only after `##`, and every name that
needs more than a rename.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from hipbuild.toolkit import enums, jumps
from hipbuild.translate.names import TABLES, Row, rows

_HAND_WRITTEN = Path(__file__).parent / "include/hipbuild/api"

# Where ROCm declares each table's names. NVTX and NCCL need no generated header.
_ROCM_HEADERS = {
    "runtime": ("hip/*.h", "hip/amd_detail/amd_channel_descriptor.h"),
    "driver": ("hip/*.h",),
    "nvrtc": ("hip/hiprtc.h",),
    "complex": (),
    "cublas": ("hipblas*/*.h", "hip/library_types.h"),
    "cublas_legacy": ("hipblas*/*.h",),
    "cublas_v2": ("hipblas*/*.h",),
    "curand": ("hiprand/*.h",),
    "curand_kernel": ("hiprand/*.h",),
    "cufft": ("hipfft/*.h",),
    "cusparse": ("hipsparse/**/*.h",),
    "cusolver": ("hipsolver/**/*.h",),
}
_NEEDS_CXX = re.compile(r"__half|hipfftXt")
_COMMENT_OR_HIP_NAME = re.compile(rb"/\*.*?\*/|//[^\n]*|(\w*(?:hip|HIP)\w+)", re.DOTALL)

# The statuses that each API can spell out, as cudaGetErrorName does.
_STATUSES = {
    "runtime": re.compile(r"cudaSuccess|cudaError[A-Z]\w+"),
    "driver": re.compile(r"CUDA_SUCCESS|CUDA_ERROR_\w+"),
    "cublas": re.compile(r"CUBLAS_STATUS_\w+"),
}

# The toolkit's small headers, by the one that holds what they declare.
_FORWARDS = {
    "cuda_runtime_api.h": """builtin_types.h crt/host_config.h crt/host_defines.h
        cuda_device_runtime_api.h cuda_profiler_api.h device_types.h driver_types.h host_config.h
        host_defines.h library_types.h surface_types.h texture_types.h vector_types.h""",
    "cuda_runtime.h": """channel_descriptor.h common_functions.h crt/common_functions.h
        crt/device_double_functions.h crt/device_functions.h crt/math_functions.h
        cuda_surface_types.h cuda_texture_types.h device_atomic_functions.h
        device_double_functions.h device_functions.h device_launch_parameters.h driver_functions.h
        math_functions.h sm_20_atomic_functions.h sm_20_intrinsics.h sm_30_intrinsics.h
        sm_32_atomic_functions.h sm_32_intrinsics.h sm_35_atomic_functions.h sm_35_intrinsics.h
        sm_60_atomic_functions.h sm_61_intrinsics.h surface_functions.h
        surface_indirect_functions.h texture_fetch_functions.h texture_indirect_functions.h
        vector_functions.h""",
    "cuda.h": "cudaProfiler.h cudaTypedefs.h",
    "curand_kernel.h": """curand_discrete.h curand_discrete2.h curand_globals.h curand_lognormal.h
        curand_mrg32k3a.h curand_mtgp32.h curand_mtgp32_kernel.h curand_normal.h
        curand_philox4x32_x.h curand_poisson.h curand_uniform.h""",
    "curand_mtgp32_host.h": "curand_mtgp32dc_p_11213.h",
    "cufft.h": "cudalibxt.h cufftXt.h",
    "cusparse.h": "cusparse_v2.h",
    "nvtx3/nvToolsExt.h": """nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h
        nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h""",
}


_OTHER_NUMBERS = "cannot give NVIDIA's numbers; -DHIPBUILD_USE_HIPRAND accepts hipRAND's"

# A port may include only this and still use cuRAND's names, as hipify lets it.
_HIPRAND_KERNEL = """\
#pragma once
#pragma GCC system_header
#include <hipbuild/rocm-include/hiprand/hiprand_kernel.h>
#ifdef __HIP__
#include <curand_kernel.h>
#endif
"""


def alias_headers(rocm_include: Path) -> dict[str, str]:
    """Return each header's text by its path under include/, for the ROCm with these headers."""
    tables = {name: [Row(*map(bytes.decode, row)) for row in rows(name)] for name in TABLES}
    every_row = [row for table in tables.values() for row in table]
    declared = _declared(rocm_include)
    too_new = {
        row.cuda
        for name in _ROCM_HEADERS
        for row in tables[name]
        if row.treatment in ("rename", "convert", "bind", "wrap") and row.hip not in declared
    }
    renumbered = enums.read(tables, declared)
    wrapped = [row.cuda for row in every_row if row.treatment == "adapt" and row.detail != "-"]
    headers = {
        f"hipbuild/aliases/{name}.h": _header(
            _declarations(name, tables[name], too_new, renumbered, wrapped)
        )
        for name in _ROCM_HEADERS
    }
    headers["hipbuild/aliases/jumps.h"] = _header(jumps.initializers())
    if (rocm_include / "hiprand/hiprand_kernel.h").exists():
        headers["hiprand/hiprand_kernel.h"] = _HIPRAND_KERNEL
    headers["hipbuild/aliases/tags.h"] = _header(
        _unless_defined(row, f"#define {row.cuda} {row.hip}")
        for row in every_row
        if row.treatment == "tag"
    )
    for target, names in _FORWARDS.items():
        headers |= dict.fromkeys(names.split(), f"#include <{target}>\n")
    return headers


def _declared(rocm_include: Path) -> set[str]:
    patterns = {pattern for patterns in _ROCM_HEADERS.values() for pattern in patterns}
    paths = {path for pattern in patterns for path in rocm_include.glob(pattern)}
    names = {name for path in paths for name in _COMMENT_OR_HIP_NAME.findall(path.read_bytes())}
    return {name.decode() for name in names}


def _header(lines: Iterable[str]) -> str:
    return "\n".join(
        ["// Generated by hipbuild.", "#pragma once", "#pragma GCC system_header", *lines, ""]
    )


def _unless_defined(row: Row, text: str) -> str:
    """A project's own ROCm port may have made the name a macro already."""
    return f"#ifndef {row.cuda}\n{text}\n#endif"


def _declarations(
    name: str,
    table: list[Row],
    too_new: set[str],
    renumbered: Mapping[str, enums.Enum],
    wrapped: list[str],
) -> Iterator[str]:
    yield '#ifdef __cplusplus\nextern "C++" {\n#endif'
    for row in table:
        if row.treatment in ("rename", "tag"):
            yield _unless_defined(row, f"#define {row.cuda} {row.hip}")
            if row.cuda in too_new and row.detail.startswith("("):
                yield f"#define {row.hip} {row.detail}"
        elif row.treatment == "define":
            yield _unless_defined(row, f"#define {row.cuda} {row.detail}")
    yield from enums.definitions(name, renumbered)
    yield from _hand_written(name, table, wrapped)
    if TABLES[name] == "cuRAND":
        yield from _hiprand_on_request(table)
    for row in table:
        if declaration := _function(row, TABLES[name], too_new, renumbered):
            yield declaration
    yield "#ifdef __cplusplus\n}\n#endif"


def _hand_written(name: str, table: list[Row], wrapped: list[str]) -> Iterator[str]:
    """Include api/NAME.h and what it builds on, out of reach of a project's macros."""
    ours = [row.cuda for row in table if row.treatment in ("adapt", "status")]
    for cuda in ours:
        yield f'#ifdef {cuda}\n#pragma push_macro("{cuda}")\n#undef {cuda}'
        yield f"#define HIPBUILD_HID_{cuda}\n#endif"
    if members := [f"{row.cuda} = {row.detail}" for row in table if row.treatment == "status"]:
        yield "enum cudaError_enum {\n" + ",\n".join(members) + "\n};"
    if name in _STATUSES:
        yield f"static inline const char* hipbuild_{name}_status_name(int status) {{"
        for row in table:
            if _STATUSES[name].fullmatch(row.cuda):
                yield f'  if (status == {row.cuda}) return "{row.cuda}";'
        yield "  return NULL;\n}"
    if (_HAND_WRITTEN / f"{name}.h").exists():
        for cuda in wrapped:
            yield f'#pragma push_macro("{cuda}")\n#undef {cuda}\n#define {cuda} {_inner(cuda)}'
        yield f"#include <hipbuild/api/{name}.h>"
        yield from (f'#pragma pop_macro("{cuda}")' for cuda in wrapped)
    for cuda in ours:
        yield f'#ifdef HIPBUILD_HID_{cuda}\n#pragma pop_macro("{cuda}")'
        yield f"#undef HIPBUILD_HID_{cuda}\n#endif"


def _inner(function: str) -> str:
    """The name of what a wrapper calls, which takes ROCm's enums."""
    return f"hipbuild_rocm_{function}"


def _hiprand_on_request(table: list[Row]) -> Iterator[str]:
    yield "#ifdef HIPBUILD_USE_HIPRAND"
    for row in table:
        if row.treatment in ("adapt", "differs") and row.hip not in ("-", "hiprandGetVersion"):
            is_bound = row.treatment == "differs" and "@" in row.detail
            if is_bound:
                yield _unless_defined(row, _binding(_inner(row.cuda), row.detail, row.hip))
            target = _inner(row.cuda) if is_bound else row.hip
            yield _unless_defined(row, f"#define {row.cuda} {target}")
    yield "#endif"


def _function(
    row: Row, library: str, too_new: set[str], renumbered: Mapping[str, enums.Enum]
) -> str | None:
    if row.treatment == "refuse":
        why = f"this function of {library} has no counterpart in ROCm"
        return _unless_defined(row, f'HIPBUILD_REFUSE({row.cuda}, "{why}");')
    newer = f"needs a newer ROCm, one that has {row.hip}"
    if row.detail in ("function", "inline") and row.cuda in too_new:
        return f'#ifndef {row.hip}\nHIPBUILD_REFUSE({row.hip}, "{newer}");\n#endif'
    if row.treatment == "differs":
        why = f'"this part of cuRAND {_OTHER_NUMBERS}"'
        if row.detail == "type":
            return _unless_defined(row, f"struct HIPBUILD_UNAVAILABLE({why}) {row.cuda} {{}};")
        return _unless_defined(row, f"HIPBUILD_REFUSE({row.cuda}, {why});")
    if "@" not in row.detail:
        return None
    if too_new.isdisjoint([row.cuda, *re.findall(r"\w+", row.detail)]):
        text = _definition(row, renumbered)
    else:
        text = f'HIPBUILD_REFUSE({row.cuda}, "{newer}");'
    if _NEEDS_CXX.search(text):
        text = f"#ifdef __cplusplus\n{text}\n#endif"
    return _unless_defined(row, text)


def _definition(row: Row, renumbered: Mapping[str, enums.Enum]) -> str:
    if row.treatment == "wrap":
        return f"static inline {row.detail.replace('@', row.cuda)}"
    if row.treatment == "convert":
        return enums.wrapper(row.cuda, row.detail, row.hip, renumbered)
    if row.treatment == "bind" and not enums.is_converted(row.detail, renumbered):
        return _binding(row.cuda, row.detail, row.hip)
    wrapper = enums.wrapper(row.cuda, row.detail, _inner(row.cuda), renumbered)
    if row.treatment == "adapt":
        return wrapper
    plain = enums.with_plain_types(row.detail, renumbered)
    return f"{_binding(_inner(row.cuda), plain, row.hip)}\n{wrapper}"


def _binding(name: str, prototype: str, symbol: str) -> str:
    return f"HIPBUILD_EXTERN_C {prototype.replace('@', name)} HIPBUILD_BIND({symbol});"
