"""Descriptions of extension modules. They only hold data; `BuildExtension` acts on it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from setuptools import Extension

from hipbuild.errors import HipBuildError

_TOOLS = ("cxx", "nvcc", "nvcc_dlink")


class CppExtension(Extension):
    """A module of C, C++ and Cython sources, built in the same graph as the CUDA ones.

    `extra_compile_args` is a list, or a dictionary with lists under `cxx` and `nvcc`.
    """

    def __init__(
        self, name: str, sources: Iterable[str | os.PathLike[str]], *args: Any, **kwargs: Any
    ) -> None:
        if isinstance(sources, str):
            raise HipBuildError(f"the sources of {name} must be a list", f"Write [{sources!r}].")
        kwargs.setdefault("language", "c++")
        super().__init__(name, [os.fspath(source) for source in sources], *args, **kwargs)


class CUDAExtension(CppExtension):
    """A module that can also have .cu and .hip sources, and is linked to the GPU runtime.

    With `dlink`, device code is linked across its sources and the static `dlink_libraries`.
    """

    def __init__(
        self,
        name: str,
        sources: Iterable[str | os.PathLike[str]],
        *args: Any,
        dlink: bool = False,
        dlink_libraries: Iterable[str] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(name, sources, *args, **kwargs)
        libraries = list(dlink_libraries)
        if dlink or libraries:
            # Kept where torch keeps it, which also survives `cythonize`.
            arguments = {tool: arguments_for(self, tool) for tool in _TOOLS}
            arguments["nvcc_dlink"] += ["-dlink", *(f"-l{library}" for library in libraries)]
            self.extra_compile_args = arguments  # type: ignore[assignment]


def needs_gpu(extension: Extension) -> bool:
    """Whether a module uses the toolkit. A plain `Extension` with a .cu file does."""
    has_device_code = any(os.fspath(s).endswith((".cu", ".hip")) for s in extension.sources)
    return has_device_code or isinstance(extension, CUDAExtension)


def arguments_for(extension: Extension, tool: str) -> list[str]:
    """Return a module's extra arguments for `cxx`, `nvcc` or `nvcc_dlink`."""
    given: Any = extension.extra_compile_args or []
    if isinstance(given, Mapping):
        given = given.get(tool, [])
    elif tool == "nvcc_dlink":
        given = []
    if isinstance(given, str):
        raise HipBuildError(
            f"the extra_compile_args of {extension.name} must be lists of options",
            f"Write {given.split()!r}.",
        )
    return [os.fspath(argument) for argument in given]


def unknown_tools(extension: Extension) -> list[str]:
    given: Any = extension.extra_compile_args
    return [tool for tool in given if tool not in _TOOLS] if isinstance(given, Mapping) else []
