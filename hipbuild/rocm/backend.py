"""Choosing between ROCm and NVIDIA's own toolkit."""

from __future__ import annotations

import os
from pathlib import Path

from hipbuild.errors import HipBuildError
from hipbuild.rocm import installation, targets
from hipbuild.settings import Settings

# The file that marks a toolkit as one of hipbuild's stand-ins.
MANIFEST = "hipbuild-toolkit.json"


def choose(settings: Settings) -> str:
    """Return `rocm` or `cuda`. With nothing installed it is `rocm`, whose error says so."""
    if settings.backend != "auto":
        return settings.backend
    # Naming an AMD target or installation says what is wanted, whatever GPU this machine has.
    if settings.arch or settings.rocm_path or targets.present():
        return "rocm"
    nvidia_gpu = any(Path("/dev").glob("nvidia[0-9]*"))
    return "cuda" if (nvidia_gpu or not installation.find(settings)) and find_nvcc() else "rocm"


def find_nvcc() -> Path | None:
    """Find NVIDIA's nvcc, passing over stand-ins."""
    homes = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH")]
    folders = [Path(home, "bin") for home in homes if home]
    folders += [*map(Path, os.get_exec_path()), Path("/usr/local/cuda/bin")]
    for nvcc in (folder / "nvcc" for folder in folders):
        if os.access(nvcc, os.X_OK) and not (nvcc.parent.parent / MANIFEST).exists():
            return nvcc.absolute()
    return None


def require_nvcc() -> Path:
    if nvcc := find_nvcc():
        return nvcc
    raise HipBuildError(
        "the backend is cuda, but NVIDIA's nvcc was not found",
        "Set CUDA_HOME to the CUDA toolkit, or HIPBUILD_BACKEND=rocm to build for AMD GPUs.",
    )
