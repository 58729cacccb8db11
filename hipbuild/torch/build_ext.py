"""The setup.py front end, for extensions of PyTorch."""

from __future__ import annotations

import os
from typing import Any

from setuptools import Extension

from hipbuild import setuptools as plain
from hipbuild.build.recipe import Recipe
from hipbuild.nvcc.request import LANGUAGES
from hipbuild.settings import Settings
from hipbuild.setuptools.extension import needs_gpu
from hipbuild.torch import installed


class CppExtension(plain.CppExtension):
    """A C++ module that has torch's headers and libraries."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The limited API rules out libtorch_python, which is built for one version of Python.
        libraries = installed.libraries(
            isinstance(self, CUDAExtension), with_python=not self.py_limited_api
        )
        self.include_dirs = list(dict.fromkeys([*self.include_dirs, *installed.INCLUDE_DIRS]))
        self.library_dirs = list(dict.fromkeys([*self.library_dirs, installed.LIBRARY_DIR]))
        self.libraries = list(dict.fromkeys([*self.libraries, *libraries]))


class CUDAExtension(CppExtension, plain.CUDAExtension):
    """A module that can also have .cu and .hip sources, and has torch's GPU libraries."""


class BuildExtension(plain.BuildExtension):
    """Builds modules for the installed torch, with hipcc or nvcc according to its flavour."""

    #: Subclasses that were written for torch's command read this.
    use_ninja = True

    def _handles(self, extension: Extension) -> bool:
        # torch's own command gives its flags to plain extensions too, and projects count on it.
        suffixes = {os.path.splitext(source)[1] for source in extension.sources}
        return super()._handles(extension) or bool(suffixes and suffixes <= LANGUAGES.keys())

    def _load_settings(self) -> Settings:
        settings = super()._load_settings()
        is_gpu = any(map(needs_gpu, self.extensions))
        return installed.with_backend(settings) if is_gpu else settings

    def _describe(self, extension: Extension) -> Recipe:
        return installed.complete(super()._describe(extension))
