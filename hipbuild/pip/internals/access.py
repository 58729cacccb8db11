"""Reaching the modules of whichever pip is installed, and turning its errors into ours."""

from __future__ import annotations

import importlib
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hipbuild.errors import HipBuildError
from hipbuild.pip.output import masked

_OLDEST, _NEWEST_TESTED = (22, 0), (26, 3)
# pip lets these through when an archive is damaged.
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError)


def pip_version() -> tuple[int, ...]:
    try:
        text = importlib.import_module("pip").__version__
    except ImportError:
        raise HipBuildError(
            f"pip is not installed for {sys.executable}",
            "Install it with `python -m ensurepip`, or use `hipbuild run -- uv pip install`.",
        ) from None
    return tuple(int(part) for part in text.split(".")[:2] if part.isdigit())


@contextmanager
def with_known_pip() -> Iterator[None]:
    """Refuse a pip that is too old, and explain a failure that a newer one may have caused."""
    version = pip_version()
    found, oldest, newest = (".".join(map(str, v)) for v in (version, _OLDEST, _NEWEST_TESTED))
    if version < _OLDEST:
        raise HipBuildError(
            f"pip {found} is too old; hipbuild needs {oldest} or later",
            "Run `python -m pip install --upgrade pip`.",
        )
    try:
        yield
    except (AttributeError, ImportError, KeyError, TypeError) as error:
        if version <= _NEWEST_TESTED:
            raise
        raise HipBuildError(
            f"pip {found} has changed in a way that this hipbuild does not know ({error!r})",
            f"Upgrade hipbuild, install pip {newest}, or use `hipbuild run -- pip install`.",
        ) from None


def pip_hooks() -> Any:
    name = "pyproject_hooks" if pip_version() >= (23, 0) else "pep517.wrappers"
    return importlib.import_module(f"pip._vendor.{name}")


def pip_module(module: str) -> Any:
    return importlib.import_module(f"pip._internal.{module}")


@contextmanager
def explained(cause: str) -> Iterator[None]:
    hooks, errors = pip_hooks(), pip_module("exceptions")
    try:
        yield
    except (errors.PipError, hooks.BackendUnavailable, hooks.HookMissing, *_DAMAGE) as error:
        if isinstance(error, errors.DiagnosticPipError):
            details = [error.message, error.context]
        elif isinstance(error, errors.HashError):
            details = [error.head, error.body()]
        else:
            details = [getattr(error, "traceback", "") or error]
        raise HipBuildError(cause, masked("\n".join(map(str, filter(None, details))))) from None
