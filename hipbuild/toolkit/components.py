"""The parts of ROCm that are installed apart from its compiler, and which code needs each."""

from __future__ import annotations

from typing import NamedTuple

from hipbuild.toolkit.libraries import LIBRARIES


class Component(NamedTuple):
    name: str
    replaces: str
    package: str
    used_by: tuple[str, ...]  # How the CUDA headers that need it start.
    header: str
    library: str | None = None


def _linked(name: str, replaces: str, header: str, *others: str) -> Component:
    library = LIBRARIES[replaces.lower()]
    headers = (*library.headers, *others)
    return Component(name, replaces, library.package, headers, header, library.rocm)


def _headers_only(name: str, replaces: str, header: str) -> Component:
    package = f"{name.lower()}-dev (AMD's repositories) or lib{name.lower()}-dev (Debian, Ubuntu)"
    return Component(name, replaces, package, (f"{replaces.lower()}/",), header)


COMPONENTS = (
    _linked("hipBLAS", "cuBLAS", "hipblas/hipblas.h"),
    _linked("hipFFT", "cuFFT", "hipfft/hipfft.h"),
    _linked("hipRAND", "cuRAND", "hiprand/hiprand.h", "curand_"),
    _linked("hipSOLVER", "cuSOLVER", "hipsolver/hipsolver.h", "cusolver_common.h"),
    _linked("hipSPARSE", "cuSPARSE", "hipsparse/hipsparse.h"),
    _linked("hipRTC", "NVRTC", "hip/hiprtc.h"),
    _linked("RCCL", "NCCL", "rccl/rccl.h"),
    _headers_only("rocThrust", "Thrust", "thrust/rocthrust_version.hpp"),
    _headers_only("hipCUB", "CUB", "hipcub/hipcub.hpp"),
)
