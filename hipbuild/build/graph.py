"""The edges that build modules, whichever compilers serve them."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple, Protocol

from hipbuild import files
from hipbuild.build.recipe import Recipe
from hipbuild.nvcc.request import SourceFile

_COMPILE, _DEVICE_LINK, _LINK = range(3)


class Edge(NamedTuple):
    title: str
    command: Sequence[str]
    output: str
    stage: int
    #: Files that the project says it depends on, whether or not anything reads them.
    inputs: Sequence[str] = ()
    #: For a command of the stand-in nvcc: a digest of all that it reads before any compiler does.
    stamp: str = ""
    #: Whether the command writes its own record, when asked to.
    describes_itself: bool = False
    #: The file that it compiles, if any.
    source: str = ""

    @property
    def key(self) -> str:
        # With the same relative paths, the record decides whether it serves another folder.
        words = [word for word in self.command if word != relative_debug_info()]
        return files.digest(words, self.inputs, self.stamp)


class Tools(Protocol):
    """What differs between the backends. `job` names a compilation's input and outputs."""

    @property
    def nvcc(self) -> str: ...

    def compile(self, recipe: Recipe, source: SourceFile, job: list[str]) -> list[str]: ...

    def coordinate(self, edges: list[Edge]) -> list[Edge]:
        """Add what depends on all of a build's sources together."""

    def complete(self, device_link: Edge) -> Edge:
        """Add what a device link depends on that its command does not show."""

    def with_runtime(self, arguments: list[str]) -> list[str]:
        """Complete the linker's arguments for a module with GPU code."""


def edges(recipes: Sequence[Recipe], tools: Tools) -> list[Edge]:
    """Return the edges of some modules, those of each in the order in which they must run."""
    planned = [_compile(recipe, source, tools) for recipe in recipes for source in recipe.sources]
    compiled = iter(tools.coordinate(planned))
    return [
        edge
        for recipe in recipes
        for edge in _with_links(recipe, list(islice(compiled, len(recipe.sources))), tools)
    ]


def stages(edges: Sequence[Edge]) -> list[list[Edge]]:
    """Group edges so that each needs only those of earlier groups."""
    groups = ([e for e in edges if e.stage == stage] for stage in (_COMPILE, _DEVICE_LINK, _LINK))
    return list(map(_alternating, groups))


def _alternating(edges: Sequence[Edge]) -> list[Edge]:
    """Files of one kind would all wait for one precompiled header, and leave cores idle."""
    turns: defaultdict[str, Iterator[int]] = defaultdict(count)
    return sorted(edges, key=lambda edge: next(turns[os.path.splitext(edge.source)[1]]))


def relative_debug_info() -> str:
    """Leave the project's place out of objects, so that its copies can share them."""
    return f"-fdebug-prefix-map={os.getcwd()}=."


def _with_links(recipe: Recipe, made: list[Edge], tools: Tools) -> list[Edge]:
    folders = [f"-L{folder}" for folder in recipe.library_dirs]
    if recipe.dlink_flags:
        output = os.path.join(recipe.folder, "device-link.o")
        command = [tools.nvcc, "-dlink", *_outputs(made), *recipe.extra_objects, *folders]
        command += *recipe.dlink_flags, "-Xcompiler", "-fPIC", "-o", output
        title = f"Linking the device code of {recipe.name}"
        made.append(tools.complete(Edge(title, command, output, _DEVICE_LINK)))
    arguments = [*_outputs(made), *recipe.extra_objects, *folders, *recipe.link_flags]
    if recipe.needs_gpu:
        arguments = tools.with_runtime(arguments)
    command = [*recipe.linker, *arguments, "-o", recipe.output]
    return [*made, Edge(f"Linking {recipe.name}", command, recipe.output, _LINK)]


def _compile(recipe: Recipe, source: SourceFile, tools: Tools) -> Edge:
    name = f"{os.path.basename(source.path)}-{files.digest(source.path)[:8]}.o"
    output = os.path.join(recipe.folder, name)
    operand = f"./{source.path}" if source.path[0] in "-@" else source.path
    command = tools.compile(recipe, source, ["-c", operand, "-o", output])
    title = f"Compiling {source.path}"
    return Edge(title, command, output, _COMPILE, recipe.depends, source=source.path)


def _outputs(edges: Sequence[Edge]) -> list[str]:
    return [edge.output for edge in edges]
