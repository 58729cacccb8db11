"""The `build_ext` command."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from setuptools import Extension
from setuptools.command.build_ext import build_ext

from hipbuild import journal, settings
from hipbuild.build import graph, in_place
from hipbuild.build.means import Means, prepared
from hipbuild.build.recipe import Recipe
from hipbuild.build.tools import RocmTools
from hipbuild.errors import HipBuildError, ToolFailed, from_os_error
from hipbuild.setuptools import recipe, sdist
from hipbuild.setuptools.extension import CppExtension, needs_gpu


class _Stop(HipBuildError, SystemExit):
    """Ends setup.py with a message and no traceback, but can still be caught as an error."""

    def __init__(self, error: HipBuildError) -> None:
        super().__init__(error.cause, error.remedy, place=error.place)
        self.code = str(error)


class BuildExtension(build_ext):
    """Builds all of a project's CUDA and C++ modules in one graph.

    Plain `Extension`s beside them are built by setuptools as usual.
    """

    _options: ClassVar[Mapping[str, Any]] = {}

    @classmethod
    def with_options(cls, **options: Any) -> type[BuildExtension]:
        """Return this command with settings, such as `arch`, or with torch's options."""
        return type(cls.__name__, (cls,), {"_options": {**cls._options, **options}})

    def __init__(self, dist: Any, **options: Any) -> None:
        self._settings = {**self._options, **options}
        self._settings.pop("use_ninja", None)
        self.no_python_abi_suffix = self._settings.pop("no_python_abi_suffix", False)
        self._means: Means | None = None
        self._waiting: list[Extension] | None = None
        super().__init__(dist)

    def build_extensions(self) -> None:
        self.check_extensions_list(self.extensions)
        # A subclass that overrides `build_extension` expects the module to exist afterwards.
        together = type(self).build_extension is BuildExtension.build_extension
        with self._set_up(self.extensions):
            notes = journal.Notes()
            journal.note("planned", str(sum(len(recipe.compiled(e)) for e in self.extensions)))
            self._waiting = [] if together else None
            super().build_extensions()
            waiting, self._waiting = self._waiting, None
            if waiting:
                self._build(waiting)
            self._record_in_wheel(notes)

    def build_extension(self, ext: Extension) -> None:
        if not self._handles(ext):
            super().build_extension(ext)
            journal.note("ended", *(f"{ext.name} {path}" for path in recipe.compiled(ext)))
        elif self._waiting is not None and not ext.optional:
            self._waiting.append(ext)
        else:
            with self._set_up([ext]):
                try:
                    self._build([ext])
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

    def _describe(self, extension: Extension) -> Recipe:
        return recipe.describe(self, extension)

    @contextmanager
    def _set_up(self, extensions: Sequence[Extension]) -> Iterator[None]:
        if self._means:
            yield
            return
        with _cleanly():
            chosen = self._load_settings()
            if self.parallel and self.parallel is not True:
                chosen = dataclasses.replace(chosen, jobs=int(self.parallel))
            is_gpu = any(map(needs_gpu, extensions))
            with prepared(chosen, is_gpu, always_report=True) as self._means:
                try:
                    yield
                finally:
                    self._means = None

    def _build(self, extensions: Sequence[Extension]) -> None:
        assert self._means
        edges = graph.edges(list(map(self._describe, extensions)), self._means.tools)
        folder = Path(self.build_temp, "records")
        in_place.update(edges, folder, self._means.runner, bool(self.force))

    def _record_in_wheel(self, notes: journal.Notes) -> None:
        assert self._means
        command, tools = self.distribution.command_obj.get("bdist_wheel"), self._means.tools
        if command and isinstance(tools, RocmTools) and not self.editable_mode:
            # Reading binaries takes libraries that no other build needs to import.
            from hipbuild.setuptools import wheel

            modules = [self.get_ext_fullpath(extension.name) for extension in self.extensions]
            wheel.add_record(command, modules, tools.rocm, notes.read())


@contextmanager
def _cleanly() -> Iterator[None]:
    try:
        yield
    except HipBuildError as error:
        raise _Stop(error) from None
    except OSError as error:
        raise _Stop(from_os_error(error)) from None
