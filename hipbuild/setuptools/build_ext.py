"""The `build_ext` command."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, ClassVar

from setuptools import Extension
from setuptools.command.build_ext import build_ext

from hipbuild import files, process, settings
from hipbuild.errors import HipBuildError, ToolFailed, from_os_error
from hipbuild.run import building
from hipbuild.setuptools import graph, ninja, recipe, sdist
from hipbuild.setuptools.backends import PlainTools, RocmTools
from hipbuild.setuptools.extension import CppExtension, needs_gpu


class _Stop(HipBuildError, SystemExit):
    """Ends setup.py with a message and no traceback, but can still be caught as an error."""

    def __init__(self, error: HipBuildError) -> None:
        super().__init__(error.cause, error.remedy, place=error.place)
        self.code = str(error)


class BuildExtension(build_ext):
    """Builds all of a project's CUDA and C++ modules in one ninja graph.

    Plain `Extension`s beside them are built by setuptools as usual.
    """

    _options: ClassVar[Mapping[str, Any]] = {}

    @classmethod
    def with_options(cls, **options: Any) -> type[BuildExtension]:
        """Return this command with settings, such as `arch`, or with torch's options."""
        return type(cls.__name__, (cls,), {"_options": {**cls._options, **options}})

    def __init__(self, dist: Any, **options: Any) -> None:
        self._settings = {**self._options, **options}
        self._settings.pop("use_ninja", None)  # hipbuild brings its own.
        self.no_python_abi_suffix = self._settings.pop("no_python_abi_suffix", False)
        self._tools: graph.Tools | None = None
        self._environment: Mapping[str, str] = os.environ
        self._jobs = 0
        self._waiting: list[Extension] | None = None
        super().__init__(dist)

    def build_extensions(self) -> None:
        self.check_extensions_list(self.extensions)
        # A subclass that overrides `build_extension` expects the module to exist afterwards.
        together = type(self).build_extension is BuildExtension.build_extension
        with self._set_up(self.extensions):
            self._waiting = [] if together else None
            super().build_extensions()
            waiting, self._waiting = self._waiting, None
            if waiting:
                self._build(waiting, "all")

    def build_extension(self, ext: Extension) -> None:
        if not self._handles(ext):
            super().build_extension(ext)
        elif self._waiting is not None and not ext.optional:
            self._waiting.append(ext)
        else:
            with self._set_up([ext]):
                try:
                    self._build([ext], files.digest(ext.name)[:8])
                except ToolFailed:
                    if not ext.optional:
                        raise
                    self.warn(f"the optional module {ext.name} does not build, and is left out")

    def get_ext_filename(self, fullname: str) -> str:
        name: str = super().get_ext_filename(fullname)  # type: ignore[no-untyped-call]
        return os.path.join(*fullname.split(".")) + ".so" if self.no_python_abi_suffix else name

    def get_source_files(self) -> list[str]:
        with _cleanly():
            headers = sdist.project_files(self.extensions)
        return list(dict.fromkeys([*super().get_source_files(), *headers]))

    def _handles(self, extension: Extension) -> bool:
        return isinstance(extension, CppExtension) or needs_gpu(extension)

    def _load_settings(self) -> settings.Settings:
        return settings.load(self._settings)

    def _describe(self, extension: Extension) -> recipe.Recipe:
        return recipe.describe(self, extension)

    @contextmanager
    def _set_up(self, extensions: Sequence[Extension]) -> Iterator[None]:
        if self._tools:
            yield
            return
        with _cleanly(), ExitStack() as stack:
            chosen = self._load_settings()
            asked = 0 if self.parallel is True else int(self.parallel or 0)
            self._jobs = asked or chosen.jobs or process.default_jobs()
            toolkit = None
            if any(map(needs_gpu, extensions)):
                build = stack.enter_context(building(chosen, always_report=True))
                toolkit, self._environment = build.toolkit, build.environment
            self._tools = RocmTools(toolkit) if toolkit else PlainTools()
            try:
                yield
            finally:
                self._tools = None

    def _build(self, extensions: Sequence[Extension], name: str) -> None:
        assert self._tools
        edges = graph.edges(list(map(self._describe, extensions)), self._tools)
        folder = Path(self.build_temp, f"ninja-{name}")
        try:
            ninja.build(edges, folder, self._jobs, bool(self.force), self._environment)
        except ToolFailed as failure:
            raise ToolFailed("the build failed; the cause is above", failure.status) from None


@contextmanager
def _cleanly() -> Iterator[None]:
    try:
        yield
    except HipBuildError as error:
        raise _Stop(error) from None
    except OSError as error:
        raise _Stop(from_os_error(error)) from None
