"""CUDA's spelling of the GPU headers of PyTorch for ROCm, derived from the installed ones.

The result is a folder to search just before torch's. It serves host compilers too, which see
untranslated source. Nothing here imports torch.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from hipbuild import files
from hipbuild.cache import Cache, read_record, write_record
from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Edit, apply

# Made only by torch's build for ROCm, and so also a witness of reinstallation.
_ROCM_MARK = "c10/hip/impl/hip_cmake_macros.h"
_TABLES = "../utils/hipify/cuda_to_hip_mappings.py"
_WRAPPERS = Path(__file__).with_name("wrappers")
_NAMES = "hipbuild/torch/names.h"
_INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)

# Where torch for ROCm reads one of these, torch for CUDA reads the toolkit's, and users rely on it.
_TOOLKIT_HEADERS = {
    "hip/hip_runtime_api.h": "cuda_runtime_api.h",
    "hip/hip_runtime.h": "cuda.h cuda_runtime.h",
    "hip/hip_fp16.h": "cuda_fp16.h",
    "hip/hip_bf16.h": "cuda_bf16.h",
    "hipblas/hipblas.h": "cublas_v2.h",
    "hipcub/hipcub.hpp": "cub/cub.cuh",
    "hipfft/hipfft.h": "cufft.h",
    "hiprand/hiprand_kernel.h": "curand_kernel.h",
    "hipsolver/hipsolver.h": "cusolverDn.h",
    "hipsparse/hipsparse.h": "cusparse.h",
}

# HIP's names that span the hardware's wave, and the toolkit's that follow the warp mode.
_WAVE_WIDE = {
    b"warpSize": b"hipbuild::warp_size",
    **{
        b"__" + name: b"hipbuild_" + name
        for name in b"shfl shfl_up shfl_down shfl_xor ballot lane_id".split()
    },
}


def is_for_rocm(include: Path) -> bool:
    return (include / _ROCM_MARK).is_file()


def is_for_cuda(include: Path) -> bool:
    return (include / _cuda_spelling(_ROCM_MARK)).is_file() and not is_for_rocm(include)


def standard(include: Path, asked: str) -> str:
    """Return a C++ standard such as `gnu++14`, raised to the one that this torch needs."""
    config = include.parent / "share/cmake/Torch/TorchConfig.cmake"
    stated = config.is_file() and re.search(r"CXX_STANDARD (\d\d)", config.read_text())
    needed = stated[1] if stated else "17"
    dialect, _, year = asked.partition("++")
    # A draft such as 2a sorts after its own standard, and before the next one that torch can need.
    return asked if needed <= year < "98" and year != "1y" else f"{dialect or 'c'}++{needed}"


def folder(cache: Cache, include: Path, version: str) -> Path:
    """Return the headers for one installation of torch. `version` stands for hipbuild's code."""
    stamps = [files.stamp(include / name) for name in (_ROCM_MARK, _TABLES)]
    key = files.digest(version, os.path.realpath(include), stamps)
    entry = cache.entry("torch", key, writes=False)
    root = entry / "include"
    sizes = read_record(entry / "sizes")
    if not sizes or not files.have_sizes(root, sizes):
        with files.locked(cache.entry("torch", key) / "lock"):
            headers = contents(include)
            for name, text in headers.items():
                files.update(root / name, text)
            write_record(entry / "sizes", {name: len(text) for name, text in headers.items()})
    # Build systems are given this folder, and write its path down.
    cache.keep(entry, os.path.abspath(include))
    return root


def contents(include: Path) -> dict[str, bytes]:
    """Return each header's text by its path."""
    texts = {name: (include / name).read_text(errors="replace") for name in _gpu_headers(include)}
    table = _read_tables(include / _TABLES)
    twins = {_cuda_spelling(name): name for name in texts if "Masquerading" not in name}
    twins |= {old: new for old, new in table.items() if new in texts}
    includes = {name: _INCLUDE.findall(text) for name, text in texts.items()}
    headers = {name: _forwarder(twin, includes) for name, twin in twins.items()}
    headers[_NAMES] = _names(table)
    wrappers = {str(p.relative_to(_WRAPPERS)): p for p in _WRAPPERS.rglob("*") if p.is_file()}
    narrowed = {name: _for_our_warps(include, name, text) for name, text in texts.items()}
    return {
        **{name: text.encode() for name, text in headers.items()},
        **{name: text for name, text in narrowed.items() if text},
        **{name: path.read_bytes() for name, path in wrappers.items() if _applies(include, name)},
    }


def _applies(include: Path, wrapper: str) -> bool:
    """A wrapper of a header that this release lacks would mislead `__has_include`."""
    return not wrapper.startswith(("ATen/", "c10/", "torch/")) or (include / wrapper).is_file()


def _for_our_warps(include: Path, name: str, text: str) -> bytes:
    """Return a header with its warps as wide as those of .cu files; nothing if it has none."""
    data = text.encode()
    if not any(word in data for word in _WAVE_WIDE):
        return b""
    source = Source(data)
    edits = [
        Edit(token.start, token.end, _WAVE_WIDE[token.text])
        for token in source.find(_WAVE_WIDE)
        if source.previous_text(token) not in (b".", b"->")
    ]
    if not edits:
        return b""
    lines = [
        "#pragma GCC system_header",
        "#ifndef HIPBUILD_CUDACC",
        f"#include_next <{name}>",
        "#else",
        f"#line 1 {json.dumps(str(include / name), ensure_ascii=False)}",
        "",
    ]
    return os.fsencode("\n".join(lines)) + apply(source, edits) + b"\n#endif\n"


def _gpu_headers(include: Path) -> Iterator[str]:
    for top in ("ATen", "c10", "THH"):
        for place, _, names in os.walk(include / top):
            relative = Path(place).relative_to(include)
            if {"hip", "THH"} & set(relative.parts):
                yield from (str(relative / name) for name in names)


def _cuda_spelling(path: str) -> str:
    for hip, cuda in (("hip", "cuda"), ("HIP", "CUDA"), ("THH", "THC")):
        path = path.replace(hip, cuda)
    return path


def _read_tables(path: Path) -> dict[str, str]:
    """Return what torch's hipify does to torch's own names and headers in an extension."""
    import ast

    tables: dict[str, dict[str, str]] = {"C10_MAPPINGS": {}, "PYTORCH_SPECIFIC_MAPPINGS": {}}
    for statement in ast.parse(path.read_bytes() if path.is_file() else b"").body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) if name in tables:
                for node in ast.walk(statement):
                    match node:
                        case ast.Tuple(
                            elts=[
                                ast.Constant(value=str(old)),
                                ast.Constant(value=str(new))
                                | ast.Tuple(elts=[ast.Constant(value=str(new)), *_]),
                            ]
                        ):
                            tables[name][old] = new
    return tables["C10_MAPPINGS"] | tables["PYTORCH_SPECIFIC_MAPPINGS"]


def _forwarder(twin: str, includes: Mapping[str, list[str]]) -> str:
    reached = [twin]
    for name in reached:
        reached += (other for other in includes.get(name, ()) if other not in reached)
    wanted = [h for hip, cuda in _TOOLKIT_HEADERS.items() if hip in reached for h in cuda.split()]
    lines = [
        "#pragma once",
        "#pragma GCC system_header",
        "#ifndef USE_ROCM\n#define USE_ROCM 1\n#endif",
        "#if __has_include(<hipbuild/config.h>)",
        *(f"#include <{header}>" for header in wanted),
        "#endif",
        f"#include <{twin}>",
        f"#include <{_NAMES}>",
    ]
    return "\n".join([*lines, ""])


def _names(table: Mapping[str, str]) -> str:
    """Declare the names that the first generation of torch's hipify changes, as macros."""
    lines = ["#pragma once"]
    if "CUDAGuard" in table:
        lines.append("#include <hipbuild/torch/masquerade.h>")
        for old, new in table.items():
            is_renamed = old.isidentifier() and re.search("HIP|Masquerading", new)
            # The first is ours, on CUDA's scale, and masquerade.h makes the second a namespace.
            if is_renamed and old not in ("CUDA_VERSION", "CUDACachingAllocator"):
                lines.append(f"#ifndef {old}\n#define {old} {new}\n#endif")
    return "\n".join([*lines, ""])
