"""Runs at the start of every Python in a build, whose PYTHONPATH begins with this folder.

It can be any Python, so this imports nothing of hipbuild's until torch itself is imported.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import site
import sys
from types import ModuleType
from typing import Any

_HERE = os.path.dirname(os.path.abspath(__file__))
_BUILDERS = "torch.utils.cpp_extension"


class _PatchOnImport:
    def __init__(self) -> None:
        self._searching: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        if name not in ("torch", _BUILDERS) or name in self._searching:
            return None
        self._searching.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._searching.remove(name)
        if spec and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = _PatchingLoader(name, spec.origin)
        return spec


class _PatchingLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if self.name == "torch" and "version" not in vars(module):
            return  # Some project's own package of that name.
        if not importlib.util.find_spec("hipbuild"):
            sys.path.append(os.path.normpath(f"{_HERE}/../../.."))
        from hipbuild.torch import probes

        if self.name == "torch":
            probes.patch()
        else:
            from hipbuild.torch import takeover

            takeover.patch(module)


def _add_build_requirements(folder: str) -> None:
    # An installer that saw them would take them for installed, and leave out real dependencies.
    command = map(os.path.basename, getattr(sys, "orig_argv", sys.argv)[1:3])
    if not any(word.rstrip("0123456789.") in ("pip", "__pip-runner__.py") for word in command):
        sys.path.insert(0, folder)
        site.addsitedir(folder)


def _constrain_build_requirements(constraint: str) -> None:
    # Only in the pip that fills an isolated environment: the outer one may install what it likes.
    if "--prefix" in sys.argv and any("pip-build-env-" in word for word in sys.argv):
        os.environ["PIP_CONSTRAINT"] = f"{os.environ.get('PIP_CONSTRAINT', '')} {constraint}"


def _run_hidden_sitecustomize() -> None:
    others = [folder for folder in sys.path if not folder.endswith("/hipbuild/torch/site")]
    spec = importlib.machinery.PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        sys.modules[__name__] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


if __name__ == "sitecustomize":
    if "--no-build-isolation" in sys.argv or "PIP_NO_BUILD_ISOLATION" in os.environ:
        # hipbuild sets this for the whole build, and a pip that is run this way would refuse it.
        os.environ.pop("PIP_BUILD_CONSTRAINT", None)
    if "_HIPBUILD_BUILD_CONSTRAINT" in os.environ:
        _constrain_build_requirements(os.environ["_HIPBUILD_BUILD_CONSTRAINT"])
    if "_HIPBUILD_REQUIREMENTS" in os.environ:
        _add_build_requirements(os.environ["_HIPBUILD_REQUIREMENTS"])
    if "_HIPBUILD_TOOLKIT" in os.environ:
        sys.meta_path.insert(0, _PatchOnImport())
    _run_hidden_sitecustomize()
