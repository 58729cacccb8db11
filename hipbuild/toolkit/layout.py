"""The folders and files by which builds find their way about a CUDA toolkit."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from hipbuild import components
from hipbuild.rocm.installation import Installation
from hipbuild.settings import Settings
from hipbuild.toolkit import libraries

#: Where NVIDIA's toolkit really has its headers and libraries. Here those are the links.
TARGET = f"targets/{os.uname().machine.replace('aarch64', 'sbsa')}-linux"
PKG_CONFIG = "lib64/pkgconfig"


def contents(
    root: Path, settings: Settings, rocm: Installation
) -> Iterator[tuple[str, bytes | Path]]:
    """Yield each file's path in the toolkit, with its bytes or its target."""
    version = settings.cuda_version
    described = {"name": "CUDA SDK", "version": f"{version}.0"}
    parts = "cuda", "cuda_cudart", "cuda_nvcc", "cuda_nvrtc", "cuda_nvtx"
    yield "version.json", json.dumps(dict.fromkeys(parts, described), indent=3).encode()
    yield "version.txt", f"CUDA Version {version}.0\n".encode()
    yield "nvvm/libdevice/README", b"CMake takes this folder as the mark of a CUDA toolkit.\n"
    yield "lib", Path("lib64")
    yield f"{TARGET}/include", Path("../../include")
    yield f"{TARGET}/lib", Path("../../lib64")
    yield "pkgconfig", Path(PKG_CONFIG)
    for name, one in components.LINKED.items():
        is_there = name in one.empty_links or libraries.in_rocm(one, rocm)
        if is_there and "_static" not in name:
            # NVIDIA puts the version in the name, and distributions leave it out.
            for module in (f"{name}-{version}", name):
                yield f"{PKG_CONFIG}/{module}.pc", _module(root, name, one.title, version)


def _module(root: Path, name: str, title: str, version: str) -> bytes:
    escaped = re.sub(r"""[\s#"'\\]""", r"\\\g<0>", str(root))
    return os.fsencode(
        f"cudaroot={escaped}\n"
        "libdir=${cudaroot}/lib64\n"
        "includedir=${cudaroot}/include\n\n"
        f"Name: {name}\n"
        f"Description: hipbuild's stand-in for {title}\n"
        f"Version: {version}\n"
        f"Libs: -L${{libdir}} -l{name}\n"
        "Cflags: -I${includedir}\n"
    )
