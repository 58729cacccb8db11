"""The headers of CUB and Thrust that only lead to ROCm's, written into each toolkit."""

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


def forwarding() -> dict[str, str]:
    """Return each header's text by its path under include/."""
    thrust = {
        f"thrust/system/cuda/{name}.h": _including(f"thrust/system/hip/{name}.h")
        for name in _THRUST_SYSTEM.split()
    }
    return _cub() | thrust
