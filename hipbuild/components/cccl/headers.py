"""The headers of CUB, Thrust and libcu++ that only lead to others, written into each toolkit."""

from __future__ import annotations

# CUB's headers that hipCUB has under the same name, by folder and the prefix of its files.
_CUB = {
    "agent/": "single_pass_scan_operators",
    "block/": "radix_rank_sort_operations",
    "block/block_": "adjacent_difference discontinuity exchange histogram load merge_sort "
    "radix_rank radix_sort raking_layout reduce run_length_decode scan shuffle store",
    "device/device_": "adjacent_difference copy for histogram memcpy merge merge_sort partition "
    "radix_sort reduce run_length_encode scan segmented_radix_sort segmented_reduce "
    "segmented_sort select spmv transform",
    "grid/grid_": "barrier even_share mapping queue",
    "iterator/": "arg_index_input_iterator cache_modified_input_iterator "
    "cache_modified_output_iterator constant_input_iterator counting_input_iterator "
    "discard_output_iterator tex_obj_input_iterator transform_input_iterator",
    "thread/thread_": "load operators reduce scan search sort store",
    "util_": "allocator ptx temporary_storage type",
    "warp/warp_": "exchange load merge_sort reduce scan store",
}
# Those whose content hipbuild/cub/names.h has.
_CUB_BASICS = (
    "config util_arch util_compiler util_cpp_dialect util_debug util_deprecated util_device "
    "util_macro util_math util_namespace"
)
_CUB_REDUCTIONS = ("cub", "device/device_reduce", "device/device_segmented_reduce")

_THRUST_SYSTEM = (
    "config execution_policy future memory memory_resource pointer vector "
    "detail/execution_policy detail/par detail/util"
)

# The headers of cuda/std that are the standard library's.
_STANDARD = (
    "algorithm bitset cassert cfloat chrono climits complex concepts cstddef cstdint cstdlib "
    "cstring ctime expected functional initializer_list iterator limits mdspan memory numbers "
    "numeric ranges ratio source_location string_view type_traits"
)
# For each file in hipbuild/libcu, the headers that it is.
_LIBCU = {
    "array": "cuda/std/array cuda/std/span",
    "atomic": "cuda/atomic cuda/std/atomic",
    "barrier": "cuda/barrier cuda/latch cuda/std/barrier cuda/std/latch",
    "base": "cuda/std/version cuda/type_traits cuda/version",
    "bit": "cuda/std/bit",
    "cmath": "cuda/cmath cuda/std/cmath",
    "functional": "cuda/functional",
    "optional": "cuda/std/optional",
    "pipeline": "cuda/pipeline",
    "semaphore": "cuda/semaphore cuda/std/semaphore",
    "target": "nv/target",
    "tuple": "cuda/std/tuple cuda/std/utility",
    "variant": "cuda/std/variant",
}

_SYNONYMS = {"cuda/std/ccomplex": "cuda/std/complex"}

_SM_VERSIONS = (35, 37, 50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 110, 120)


def _including(*headers: str) -> str:
    return "#pragma once\n" + "".join(f"#include <{header}>\n" for header in headers)


def _cub() -> dict[str, str]:
    pairs = {prefix + name: prefix + name for prefix in _CUB for name in _CUB[prefix].split()}
    pairs["cub"] = "hipcub"
    headers = {
        f"cub/{name}.cuh": _including("hipbuild/cub/names.h") for name in _CUB_BASICS.split()
    }
    for cub, hipcub in pairs.items():
        path = f"hipcub/{hipcub}.hpp"
        headers[f"cub/{cub}.cuh"] = _including("hipbuild/cub/names.h", path)
        # A project's own port includes hipCUB directly, and must get the same warps.
        ours = ["hipbuild/cub.h"] + ["hipbuild/cub/device_reduce.h"] * (cub in _CUB_REDUCTIONS)
        headers[path] = _including(*ours) + f"#include_next <{path}>\n"
    return headers


def _condition(name: str, test: str) -> str:
    return f"#if {test}\n#define {name} 1\n#else\n#define {name} 0\n#endif\n"


def _libcu() -> dict[str, str]:
    headers = {
        f"cuda/std/{name}": _including("hipbuild/libcu/base.h", name) for name in _STANDARD.split()
    }
    for ours, paths in _LIBCU.items():
        headers |= dict.fromkeys(paths.split(), _including(f"hipbuild/libcu/{ours}.h"))
    for sm in _SM_VERSIONS:
        headers["nv/target"] += _condition(f"NV_PROVIDES_SM_{sm}", f"HIPBUILD_TARGET_SM >= {sm}")
        headers["nv/target"] += _condition(f"NV_IS_EXACTLY_SM_{sm}", f"HIPBUILD_TARGET_SM == {sm}")
    return headers


def forwarding() -> dict[str, str]:
    """Return each header's text by its path under include/."""
    thrust = {
        f"thrust/system/cuda/{name}.h": _including(f"thrust/system/hip/{name}.h")
        for name in _THRUST_SYSTEM.split()
    }
    synonyms = {path: _including(other) for path, other in _SYNONYMS.items()}
    return _cub() | thrust | _libcu() | synonyms
