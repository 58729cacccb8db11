"""Thrust, CUB and libcu++."""

from pathlib import Path

from hipbuild.components.cccl import rules
from hipbuild.components.model import Component

_CUB_PARTS = {
    "block": "adjacent_difference discontinuity exchange histogram load merge_sort radix_rank"
    " radix_sort reduce scan shuffle store",
    "device": "adjacent_difference histogram merge_sort partition radix_sort reduce"
    " run_length_encode scan segmented_radix_sort segmented_reduce segmented_sort select",
    "warp": "exchange load merge_sort reduce scan store",
}


def _generate(rocm_include: Path) -> dict[str, str]:
    from hipbuild.components.cccl import headers

    return headers.forwarding()


RECORDS = [
    Component(
        "Thrust",
        "rocThrust",
        headers=("thrust/",),
        packages=("rocthrust-dev", "librocthrust-dev"),
        probe="thrust/rocthrust_version.hpp",
        renames={b"THRUST_DEVICE_SYSTEM_CUDA": b"THRUST_DEVICE_SYSTEM_HIP"},
        installed_as=("thrust/",),
        need_hip_mode=("thrust/",),
        costs={"thrust/.*": 2},
    ),
    Component(
        "CUB",
        "hipCUB",
        headers=("cub/",),
        packages=("hipcub-dev", "libhipcub-dev"),
        probe="hipcub/hipcub.hpp",
        rules={b"cub": rules.reopened_namespace},
        exported_headers={
            "hipcub/hipcub.hpp": "cub/cub.cuh",
            **{
                f"hipcub/{level}/{level}_{part}.hpp": f"cub/{level}/{level}_{part}.cuh"
                for level, parts in _CUB_PARTS.items()
                for part in parts.split()
            },
        },
        installed_as=("hipcub/", "rocprim/"),
        need_hip_mode=("cub/",),
        costs={"(hip)?cub/.*": 2},
    ),
    Component(
        "libcu++",
        refused={
            "cuda/annotated_ptr": "its cache policies are NVIDIA's; use plain pointers",
            "cuda/ptx": "it wraps instructions of NVIDIA's compute capability 9.0 and later",
        },
        generate=_generate,
        inner_folder="cccl",
    ),
]
