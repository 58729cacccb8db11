"""What the installed torch asks of an extension."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch

from hipbuild import journal
from hipbuild.build.recipe import Recipe
from hipbuild.components.torch import headers as torch_headers
from hipbuild.components.torch.options import not_for_rocm
from hipbuild.errors import HipBuildError, diagnostic
from hipbuild.rocm import backend, installation
from hipbuild.settings import Settings

ROOT = Path(torch.__file__).parent
INCLUDE = ROOT / "include"
INCLUDE_DIRS = (str(INCLUDE), str(INCLUDE / "torch/csrc/api/include"))
LIBRARY_DIR = str(ROOT / "lib")

# c10::Half has operators and conversions of its own, which those of __half would make ambiguous.
_NO_HALF = ("NO_HALF_OPERATORS__", "NO_HALF_CONVERSIONS__", "NO_HALF2_OPERATORS__")
_HALF_SWITCH = re.compile(r"-U__(?:CUDA|HIP)_(NO_HALF\w+)")
_STANDARD = re.compile(r"(--?std=|)((?:c|gnu)\+\+\w\w)")


def libraries(is_gpu: bool, with_python: bool) -> list[str]:
    flavour = "hip" if torch.version.hip else "cuda"
    gpu = [f"c10_{flavour}", f"torch_{flavour}"] if is_gpu else []
    return ["c10", "torch", "torch_cpu", *(["torch_python"] if with_python else []), *gpu]


def with_backend(settings: Settings) -> Settings:
    """Choose the backend of GPU code by torch's flavour, and refuse one that torch cannot use."""
    flavour = "rocm" if torch.version.hip else "cuda" if torch.version.cuda else None
    chosen = flavour if flavour and settings.backend == "auto" else backend.choose(settings)
    which = f"the installed PyTorch ({torch.__version__}, in {ROOT})"
    if chosen == "rocm" != flavour:
        raise not_for_rocm(which)
    if chosen == "cuda" != flavour:
        raise HipBuildError(
            f"the backend is cuda, but {which} is not built for CUDA",
            "Install PyTorch for CUDA, or PyTorch for ROCm with HIPBUILD_BACKEND=rocm.",
        )
    rocm = installation.find(settings) if chosen == "rocm" else None
    if rocm and not torch.version.hip.startswith(f"{rocm.version[0]}."):
        cause = f"{which} is for HIP {torch.version.hip}, but the compiler is that of {rocm.name}"
        remedy = "The extension may fail to load. Set HIPBUILD_ROCM_PATH to a matching ROCm."
        journal.say_once(diagnostic("", "warning", cause, remedy))
    return dataclasses.replace(settings, backend=chosen)


def complete(recipe: Recipe) -> Recipe:
    """Add torch's macros and C++ standard to a module."""
    macros = [
        f"-DTORCH_EXTENSION_NAME={recipe.name.rpartition('.')[2]}",
        "-DTORCH_API_INCLUDE_EXTENSION_H",
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch._C._GLIBCXX_USE_CXX11_ABI)}",
    ]
    # Where torch has these, pybind11 shares types only among modules that agree on them.
    for name in ("PYBIND11_COMPILER_TYPE", "PYBIND11_STDLIB", "PYBIND11_BUILD_ABI"):
        if (value := getattr(torch._C, f"_{name}", None)) is not None:
            macros.append(f'-D{name}="{value}"')
    if torch.version.hip:
        macros += "-DUSE_ROCM=1", "-D__HIP_PLATFORM_AMD__=1"
    given = {flag[2:].partition("=")[0] for flag in recipe.macros}
    has_device_code = any(source.has_device_code for source in recipe.sources)
    device = _device_flags(recipe) if has_device_code else []
    return recipe._replace(
        macros=[*(m for m in macros if m[2:].partition("=")[0] not in given), *recipe.macros],
        cxx_flags=_raised(recipe.cxx_flags),
        nvcc_flags=[*device, *_raised(recipe.nvcc_flags)],
        link_flags=[_for_this_flavour(flag) for flag in recipe.link_flags],
    )


def _device_flags(recipe: Recipe) -> list[str]:
    if not torch.version.hip:
        off = [f"-D__CUDA_{name}" for name in (*_NO_HALF, "NO_BFLOAT16_CONVERSIONS__")]
        return [*off, "--expt-relaxed-constexpr", *_nvidia_targets(recipe.nvcc_flags)]
    # A project lifts a restriction under either vendor's name, and means both.
    lifted = {match[1] for match in map(_HALF_SWITCH.fullmatch, recipe.nvcc_flags) if match}
    if "NO_HALF_OPERATORS__" in lifted and "-U__HIP_NO_HALF_OPERATORS__" in recipe.nvcc_flags:
        lifted.add("NO_HALF2_OPERATORS__")
    is_ported = any(source.language == "hip" for source in recipe.sources)
    vendors = ("CUDA", "HIP") if is_ported else ("CUDA",)
    off = [f"-D__{vendor}_{name}" for name in _NO_HALF if name not in lifted for vendor in vendors]
    return [*off, "-DCUDA_HAS_FP16=1"]


def _nvidia_targets(flags: Sequence[str]) -> list[str]:
    """Leave TORCH_CUDA_ARCH_LIST, and the GPUs present, to torch's own reading."""
    from torch.utils import cpp_extension

    try:
        return list(cpp_extension._get_cuda_arch_flags(list(flags)))
    except (IndexError, ValueError) as error:
        raise HipBuildError(
            f"torch cannot tell which NVIDIA GPUs to compile for ({error})",
            "Set TORCH_CUDA_ARCH_LIST, for example to 8.0.",
        ) from None


def _raised(flags: Iterable[str]) -> list[str]:
    """Add torch's standard if none is given, and raise one that is too old for its headers.

    For ROCm that is left to the compiler's driver, which knows the files that include them.
    """
    raised, has_standard = [], False
    for flag in flags:
        if match := _STANDARD.fullmatch(flag):
            has_standard = True
            if not torch.version.hip:
                flag = match[1] + torch_headers.standard(INCLUDE, match[2])
        raised.append(flag)
    return raised if has_standard else [*raised, f"-std={torch_headers.standard(INCLUDE, '')}"]


def _for_this_flavour(flag: str) -> str:
    return re.sub(r"^(-l(?:c10|torch))_cuda$", r"\1_hip", flag) if torch.version.hip else flag
