"""Compiling at run time."""

from pathlib import Path

from hipbuild.components.model import Component, Table, with_static


def _generate(rocm_include: Path) -> dict[str, str]:
    from hipbuild.components.nvrtc import options

    return {"hipbuild/nvrtc_options.h": options.header()}


RECORDS = [
    Component(
        "NVRTC",
        "hipRTC",
        headers=("nvrtc.h",),
        packages=("hip-dev", "libamdhip64-dev"),
        probe="hip/hiprtc.h",
        rocm_library="hiprtc",
        links=with_static("nvrtc"),
        empty_links=(
            *with_static("nvrtc-builtins"),
            *with_static("nvJitLink"),
            "nvptxcompiler_static",
        ),
        opened_as="nvrtc|nvJitLink",
        not_supported="NVRTC_ERROR_INTERNAL_ERROR",
        tables=(Table(rocm_headers=("hip/hiprtc.h",)),),
        generate=_generate,
        exported_headers={"hip/hiprtc.h": "nvrtc.h"},
    )
]
