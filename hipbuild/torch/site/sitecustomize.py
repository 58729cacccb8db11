"""Runs at the start of every Python in a build, whose PYTHONPATH begins with this folder.

It can be any Python, so this imports nothing of hipbuild's until torch itself is imported.
"""

from __future__ import annotations

import gc
import importlib.machinery
import importlib.util
import os
import site
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

    Patch = Callable[[Any], None]

_HERE = os.path.dirname(os.path.abspath(__file__))


class _PatchOnImport:
    def __init__(self, patches: dict[str, Patch]) -> None:
        self._patches = patches
        self._searching: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name not in self._patches or name in self._searching:
            return None
        self._searching.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._searching.remove(name)
        if spec and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = _PatchingLoader(name, spec.origin)
            spec.loader.patch = self._patches[name]
        return spec


class _PatchingLoader(importlib.machinery.SourceFileLoader):
    patch: Patch

    def exec_module(self, module: ModuleType) -> None:
        # What torch makes lasts. Looking for garbage in it takes a third of a short script's time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            super().exec_module(module)
        finally:
            gc.freeze()
            if was_collecting:
                gc.enable()
        self.patch(module)


def _patch_torch(module: ModuleType) -> None:
    if module.__name__ == "torch" and "version" not in vars(module):
        return  # Some project's own package of that name.
    if not importlib.util.find_spec("hipbuild"):
        sys.path.append(os.path.normpath(f"{_HERE}/../../.."))
    from hipbuild.torch import probes

    if module.__name__ == "torch":
        probes.patch()
    else:
        from hipbuild.torch import takeover

        takeover.patch(module)


def _add_build_requirements(folder: str) -> Patch:
    """Return what hides them again from pip, which would take them for installed."""
    before = set(sys.path)
    sys.path.insert(0, folder)
    site.addsitedir(folder)
    added = set(sys.path) - before

    def hide(module: ModuleType) -> None:
        sys.path[:] = [entry for entry in sys.path if entry not in added]

    return hide


def _run_hidden_sitecustomize() -> None:
    others = [folder for folder in sys.path if not folder.endswith("/hipbuild/torch/site")]
    spec = importlib.machinery.PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        sys.modules[__name__] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


def _start() -> None:
    installers = importlib.import_module("_hipbuild_installers")
    installers.watch_uv_backend()
    patches: dict[str, Patch] = dict(installers.PATCHES)
    if "_HIPBUILD_REQUIREMENTS" in os.environ:
        patches["pip._internal"] = _add_build_requirements(os.environ["_HIPBUILD_REQUIREMENTS"])
    if "_HIPBUILD_TOOLKIT" in os.environ:
        patches["torch"] = patches["torch.utils.cpp_extension"] = _patch_torch
    sys.meta_path.insert(0, _PatchOnImport(patches))
    _run_hidden_sitecustomize()


if __name__ == "sitecustomize":
    _start()
