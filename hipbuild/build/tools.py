"""The compiler commands of a module, with the stand-in toolkit or without it."""

from __future__ import annotations

import os
import re
import sysconfig
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from hipbuild import files, journal
from hipbuild.build.graph import Edge, relative_debug_info
from hipbuild.build.recipe import Recipe
from hipbuild.compiler import keys, link, pch, routes
from hipbuild.compiler.plan import make_plan
from hipbuild.errors import HipBuildError
from hipbuild.nvcc.parse import parse, with_variables
from hipbuild.nvcc.request import SourceFile
from hipbuild.rocm import backend
from hipbuild.toolkit.standin import Toolkit

_VERBATIM = {"-D": "--hipbuild-macro=-D", "-U": "--hipbuild-macro=-U", "-I": "--hipbuild-include="}


class RocmTools:
    def __init__(self, toolkit: Toolkit) -> None:
        self.nvcc = str(toolkit.nvcc)
        self.rocm = toolkit.rocm
        self._toolkit = toolkit
        self._store = toolkit.store()

    def compile(self, recipe: Recipe, source: SourceFile, job: list[str]) -> list[str]:
        if source.has_device_code:
            # nvcc's own -D and -I would split these at commas.
            common = [_VERBATIM[flag[:2]] + flag[2:] for flag in _preprocessor_flags(recipe)]
            return [self.nvcc, *job, *common, *_device_flags(recipe), relative_debug_info()]
        compiler, *flags = _host_command(recipe, source)
        facts = [] if recipe.needs_gpu else ["--hipbuild-no-toolkit"]
        if _is_default(compiler):
            facts.append("--hipbuild-any-host-compiler")
        return [self.nvcc, *job, *facts, "-ccbin", compiler, "--", *flags, relative_debug_info()]

    def coordinate(self, edges: list[Edge]) -> list[Edge]:
        """Give all the files one route, and tie each object to the content of its inputs."""
        requests = [
            parse(with_variables(edge.command[1:]))._replace(names_hipbuild=True) for edge in edges
        ]
        plans = routes.settle(
            [make_plan(self._toolkit, r, r.sources[0], self._store) for r in requests]
        )
        # The driver notes only the files that are out of date.
        journal.note("route", *(plan.request.route for plan in plans))
        coordinated = []
        for edge, plan in zip(edges, plans, strict=True):
            pch.announce(plan)
            chosen = (
                f"--hipbuild-route={plan.request.route}",
                f"--hipbuild-warp={plan.request.warp}",
            )
            stamp = files.digest(keys.of_source(plan), self._toolkit.fingerprint)
            command = [self.nvcc, *chosen, *edge.command[1:]]
            coordinated.append(edge._replace(command=command, stamp=stamp, describes_itself=True))
        return coordinated

    def complete(self, device_link: Edge) -> Edge:
        request = parse(with_variables(device_link.command[1:]))
        stamp = files.digest(self._toolkit.fingerprint, request)
        return device_link._replace(stamp=stamp, describes_itself=True)

    def with_runtime(self, arguments: list[str]) -> list[str]:
        return [*link.translate_items(self._toolkit, arguments), *link.runtime_flags(self._toolkit)]


class PlainTools:
    """The host compiler and NVIDIA's nvcc, which is looked for only if a module needs it."""

    @cached_property
    def nvcc(self) -> str:
        return str(backend.require_nvcc())

    def compile(self, recipe: Recipe, source: SourceFile, job: list[str]) -> list[str]:
        if source.language == "hip":
            raise HipBuildError(
                f"{source.path} is HIP source, which NVIDIA's nvcc cannot compile",
                "Leave it out of NVIDIA builds, or set HIPBUILD_BACKEND=rocm.",
            )
        if source.has_device_code:
            common = [re.sub(r'[,"]', r"\\\g<0>", flag) for flag in _preprocessor_flags(recipe)]
            return [self.nvcc, *job, *common, "-Xcompiler", "-fPIC", *_device_flags(recipe)]
        toolkit = [f"-I{self._home / 'include'}"] if recipe.needs_gpu else []
        return [*_host_command(recipe, source), *toolkit, *job]

    def coordinate(self, edges: list[Edge]) -> list[Edge]:
        return edges

    def complete(self, device_link: Edge) -> Edge:
        return device_link

    def with_runtime(self, arguments: list[str]) -> list[str]:
        folders = [self._home / name for name in ("lib64", "lib", "lib64/stubs")]
        # NVIDIA's wheels have only the numbered file, which -l does not find.
        numbered = min(self._home.glob("lib*/libcudart.so*"), default=None)
        runtime = (
            [str(numbered), "-Xlinker", f"-rpath={numbered.parent}"] if numbered else ["-lcudart"]
        )
        return [*arguments, *(f"-L{folder}" for folder in folders if folder.is_dir()), *runtime]

    @property
    def _home(self) -> Path:
        return Path(self.nvcc).resolve().parent.parent


def _preprocessor_flags(recipe: Recipe) -> list[str]:
    return [*recipe.macros, *(f"-I{folder}" for folder in recipe.include_dirs)]


def _device_flags(recipe: Recipe) -> list[str]:
    flags = [*_default_standard(recipe.nvcc_flags), *recipe.nvcc_flags]
    is_chosen = any(re.match(r"-dc$|-+(rdc|relocatable-device-code|device-c)\b", f) for f in flags)
    return [*flags, "-rdc=true"] if recipe.dlink_flags and not is_chosen else flags


def _host_command(recipe: Recipe, source: SourceFile) -> list[str]:
    command = [*recipe.compilers[source.language], *_preprocessor_flags(recipe), *recipe.cxx_flags]
    if source.language == "c":
        return [word for word in command if not re.match(r"-std=\w+\+\+", word)]
    return [*command, *_default_standard(command)]


def _is_default(compiler: str) -> bool:
    """Whether neither the user nor the project has chosen the C++ compiler."""
    defaults = "c++", *sysconfig.get_config_var("CXX").split()[:1]
    return compiler in defaults and not (os.environ.get("CXX") or os.environ.get("CC"))


def _default_standard(flags: Sequence[str]) -> list[str]:
    return [] if any(re.match(r"--?std(=|$)", flag) for flag in flags) else ["-std=c++17"]
