"""The settings that a configured build tree owns.

CMake and Meson hold on to the first nvcc that they found. So a record in the tree has the settings
to compile with, and every object depends on a mark that changes with them. Only a command that
works in the tree changes them, and only those that it was given.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hipbuild import files
from hipbuild.errors import HipBuildError
from hipbuild.settings import Rank, Settings, of_running_build, variable
from hipbuild.toolkit import characters, commands, layout, standin
from hipbuild.toolkit.standin import Toolkit

#: Part of the name of every object that CMake compiles only to try something.
TRY_COMPILE = "CMakeFiles/cmTC_"
#: Where `find_package(HipBuild)` keeps its toolkit. CMake ignores library folders in CMakeFiles.
OWN_TOOLKIT = "_hipbuild"
#: The variables that `find_package(HipBuild)` remembers. A change makes CMake configure again.
ENVIRONMENT = "CMakeFiles/HipBuildEnvironment.json"
_CACHED = rb'/[^\n";]*?/toolkits/[0-9a-f]{32}'
_CACHED_TOOLKIT = re.compile(rb'(?<=[="])' + _CACHED)
_COMPILER = re.compile(rb'^(?:set\()?CMAKE_CUDA_COMPILER(?::\w+=| ")(%s)/bin/nvcc' % _CACHED, re.M)


class _Kind(NamedTuple):
    #: The file in which the tool writes down its compilers.
    configuration: str
    private: str
    #: Part of the path of each of its objects.
    objects: str


_CMAKE = _Kind("CMakeCache.txt", "CMakeFiles", "CMakeFiles/")
_MESON = _Kind("meson-info/intro-compilers.json", "meson-private", ".p/")


class _Tree(NamedTuple):
    folder: Path
    kind: _Kind

    @property
    def record(self) -> Path:
        return self.folder / self.kind.private / "hipbuild-settings.json"

    @property
    def mark(self) -> Path:
        return self.record.with_name("hipbuild-toolkit")

    def named_toolkit(self) -> Path | None:
        """Return the toolkit in the cache that the tree was configured with."""
        configuration = self.folder / self.kind.configuration
        match = configuration.is_file() and _CACHED_TOOLKIT.search(configuration.read_bytes())
        return Path(os.fsdecode(match[0])) if match else None

    def settings(self) -> Settings | None:
        if recorded := standin.read_json(self.record):
            return Settings.from_plain(recorded["settings"])
        named = self.named_toolkit()
        return standin.settings_in(named) if named else None

    def adopt(self, toolkit: Toolkit, ranks: Mapping[str, int]) -> None:
        settings = replace(toolkit.settings, cache_size=toolkit.cache.limit, ranks=ranks)
        first = standin.read_json(self.record).get("first")
        if not first:
            root = self.named_toolkit() or toolkit.root
            first = str(root), vars(standin.settings_in(root) or settings)
        record = {"settings": vars(settings), "first": first}
        files.update(self.record, json.dumps(record, indent=1, sort_keys=True).encode())
        toolkit.keep()

    def rename_compiler(self, toolkit: Toolkit) -> None:
        """Have CMake call this toolkit's nvcc: a project's own ccache goes by that file alone."""
        detected = self.folder.glob("CMakeFiles/*/CMakeCUDACompiler.cmake")
        for path in (*detected, self.folder / self.kind.configuration):
            text = path.read_bytes()
            match = _COMPILER.search(text)
            if match and standin.fingerprint_in(Path(os.fsdecode(match[1]))) != toolkit.fingerprint:
                root = os.fsencode(toolkit.root)
                files.update(path, text[: match.start(1)] + root + text[match.end(1) :])


def settings_for(command: Sequence[str], settings: Settings) -> Settings:
    """Complete the settings that a command was given with those of the tree that it works in."""
    for tree in _trees_of(command):
        if own := standin.settings_in(tree.folder / OWN_TOOLKIT) or tree.settings():
            return replace(own.updated_by(settings), jobs=settings.jobs, ranks=settings.ranks)
    return settings


def retarget(toolkit: Toolkit, command: Sequence[str]) -> None:
    """Prepare for somebody else's command, which may build in a tree or configure a new one."""
    if os.path.basename(command[0]) != "nvcc":
        toolkit.keep()
    announce(toolkit.root, toolkit.as_given(), command)


def announce(root: Path, given: Settings, command: Sequence[str]) -> Path:
    """Pass settings on to the trees that a command will work in.

    `root` is the toolkit that the command was given. Return the one that it should find on PATH.
    """
    if os.path.basename(command[0]) in commands.TOOLS and commands.folders(command):
        characters.check_for_build_tools(root)
    for tree in _trees_of(command):
        has_toolkit = (tree.folder / OWN_TOOLKIT).is_dir()
        own = None if has_toolkit else tree.settings()
        if (has_toolkit or own) and (tree.folder / ENVIRONMENT).is_file():
            _remember_variables(tree.folder / ENVIRONMENT, given)
        if own:
            if first := standin.read_json(tree.record).get("first"):
                # The tree names its headers whatever the settings are now, and it may be gone.
                Toolkit.restore(Settings.from_plain(first[1]), Path(first[0]))
            chosen = own.updated_by(given)
            toolkit = Toolkit(chosen)
            tree.adopt(toolkit, chosen.ranks)
            tree.rename_compiler(toolkit)
            if tree.mark.exists():
                set_mark(tree.mark, toolkit.fingerprint)
            root = toolkit.root
    return root


def _remember_variables(memory: Path, given: Settings) -> None:
    asked = [name for name, rank in given.ranks.items() if rank == Rank.ASKED]
    variables = standin.read_json(memory) | {variable(name): given.text(name) for name in asked}
    files.update(memory, json.dumps(variables, indent=1, sort_keys=True).encode())


def owned_by(folder: Path, toolkit: Toolkit) -> Toolkit:
    """Return the toolkit that a CMake tree compiles with when it calls the nvcc of `toolkit`."""
    own = _Tree(folder, _CMAKE).settings()
    return toolkit.with_settings(own.updated_by(of_running_build())) if own else toolkit


def follow(toolkit: Toolkit, output: str) -> tuple[Toolkit, list[str]]:
    """Return the toolkit to make `output` with, and the files that change when that choice does."""
    if toolkit.is_fixed:
        return toolkit, [str(toolkit.mark), toolkit.compiler.clang]
    here = Path.cwd()
    if new := _being_configured(here):
        characters.check_for_build_tools(toolkit.root)
        new.record.unlink(missing_ok=True)
        new.adopt(toolkit, of_running_build().ranks)
    if TRY_COMPILE in output:
        above = [path.parent for path in here.parents if path.name == _CMAKE.private]
        return owned_by(above[0], toolkit) if above else toolkit, []
    tree = _tree_around(here)
    if not tree or not _is_its_command(tree, toolkit, output):
        return toolkit, []
    given = of_running_build()
    own = tree.settings() or replace(toolkit.settings, cache_size=toolkit.cache.limit)
    chosen = own.updated_by(given)
    toolkit = toolkit.with_settings(chosen)
    is_stale = tree.mark.exists() and tree.mark.read_text() != toolkit.fingerprint
    if is_stale and chosen != own:
        # The tool has already passed over the objects that have the old settings.
        raise HipBuildError(
            "this build folder has other settings, and its build began where hipbuild could not "
            "change them in time",
            "Change them first, with `hipbuild run SETTINGS -- cmake --build FOLDER` or\n"
            "`-- ninja -C FOLDER`, or let the script find those programs on PATH.",
            place=str(tree.folder),
        )
    tree.adopt(toolkit, chosen.ranks)
    set_mark(tree.mark, toolkit.fingerprint)
    return toolkit, [str(tree.mark), toolkit.compiler.clang]


def follow_command(toolkit: Toolkit, command: Sequence[str]) -> tuple[Toolkit, list[str]]:
    """Return a tree's toolkit, and one of its compiler commands with that toolkit's headers."""
    output = command[command.index("-o") + 1] if "-o" in command[:-1] else ""
    toolkit, _ = follow(toolkit, output)
    words = (word.replace(f"{toolkit.called}/", f"{toolkit.root}/") for word in command)
    linked = f"{toolkit.root}/{layout.TARGET}/include"
    return toolkit, [word.replace(linked, str(toolkit.include)) for word in words]


def _being_configured(here: Path) -> _Tree | None:
    """Return the new tree whose tool is trying its compiler out in this folder."""
    if here.name == "CompilerIdCUDA" and here.parent.parent.name == _CMAKE.private:
        tree = _Tree(here.parents[2], _CMAKE)
    elif here.name == _MESON.private:
        tree = _Tree(here.parent, _MESON)
    else:
        return None
    return None if _tree_at(tree.folder) else tree


def _is_its_command(tree: _Tree, toolkit: Toolkit, output: str) -> bool:
    """Tell a tree's objects and custom commands from an nvcc that merely runs in its folder."""
    if tree.kind.objects in output:
        return True
    is_remembered = str(toolkit.called) != os.environ.get(standin.CURRENT)
    configuration = tree.folder / tree.kind.configuration
    return is_remembered and os.fsencode(toolkit.called) in configuration.read_bytes()


def _trees_of(command: Sequence[str]) -> Iterator[_Tree]:
    for folder in commands.folders(command):
        # CMake gives each of a tree's subfolders a makefile.
        is_part = (folder / _CMAKE.private / "CMakeDirectoryInformation.cmake").is_file()
        if tree := _tree_around(folder.resolve()) if is_part else _tree_at(folder):
            yield tree


def _tree_around(folder: Path) -> _Tree | None:
    return next(filter(None, map(_tree_at, (folder, *folder.parents))), None)


def _tree_at(folder: Path) -> _Tree | None:
    kinds = (kind for kind in (_CMAKE, _MESON) if os.path.isfile(folder / kind.configuration))
    return next((_Tree(folder, kind) for kind in kinds), None)


def set_mark(mark: Path, text: str) -> None:
    """Write a file that objects depend on, so that they are made again when its text changes."""
    if mark.exists():
        files.update(mark, os.fsencode(text))
        return
    with files.replacing(mark) as new:
        new.write_bytes(os.fsencode(text))
        # Ninja repeats a command whose input appeared while it ran.
        os.utime(new, (1, 1))


def enclosing() -> Path | None:
    """Return the CMake build tree that holds the current folder."""
    here = Path.cwd()
    trees = (path for path in (here, *here.parents) if os.path.isfile(path / _CMAKE.configuration))
    return next(trees, None)
