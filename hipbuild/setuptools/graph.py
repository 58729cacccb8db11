"""The edges that build modules, whichever compilers serve them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import islice
from typing import Protocol

from hipbuild import files
from hipbuild.nvcc.request import SourceFile
from hipbuild.setuptools.ninja import Edge
from hipbuild.setuptools.recipe import Recipe


class Tools(Protocol):
    """What differs between the backends. `job` names a compilation's input and outputs."""

    @property
    def nvcc(self) -> str: ...

    def compile(self, recipe: Recipe, source: SourceFile, job: list[str]) -> list[str]: ...

    def coordinate(self, edges: list[Edge]) -> list[Edge]:
        """Add what depends on all of a build's sources together."""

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


def _with_links(recipe: Recipe, made: list[Edge], tools: Tools) -> list[Edge]:
    folders = [f"-L{folder}" for folder in recipe.library_dirs]
    given = [*filter(os.path.exists, recipe.extra_objects), *_archives(recipe)]
    if recipe.dlink_flags:
        objects, output = _outputs(made), os.path.join(recipe.folder, "device-link.o")
        command = [tools.nvcc, "-dlink", *objects, *recipe.extra_objects, *folders]
        command += *recipe.dlink_flags, "-Xcompiler", "-fPIC", "-o", output
        made.append(
            Edge(f"Linking the device code of {recipe.name}", command, output, objects + given)
        )
    arguments = [*_outputs(made), *recipe.extra_objects, *folders, *recipe.link_flags]
    if recipe.needs_gpu:
        arguments = tools.with_runtime(arguments)
    command = [*recipe.linker, *arguments, "-o", recipe.output]
    return [*made, Edge(f"Linking {recipe.name}", command, recipe.output, _outputs(made) + given)]


def _compile(recipe: Recipe, source: SourceFile, tools: Tools) -> Edge:
    name = f"{os.path.basename(source.path)}-{files.digest(source.path)[:8]}.o"
    output = os.path.join(recipe.folder, name)
    operand = f"./{source.path}" if source.path[0] in "-@" else source.path
    job = ["-c", operand, "-o", output, "-MD", "-MF", f"{output}.d"]
    command = tools.compile(recipe, source, job)
    inputs = [source.path, *recipe.depends]
    return Edge(f"Compiling {source.path}", command, output, inputs, f"{output}.d")


def _outputs(edges: Sequence[Edge]) -> list[str]:
    return [edge.output for edge in edges]


def _archives(recipe: Recipe) -> list[str]:
    """Return the static libraries that the module names, so that it is relinked with them."""
    names = [flag[2:] for flag in recipe.link_flags if flag.startswith("-l")]
    paths = (f"{folder}/lib{name}.a" for folder in recipe.library_dirs for name in names)
    return list(filter(os.path.exists, paths))
