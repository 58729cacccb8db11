"""Everything that setuptools and a module's description say about how to build it."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setuptools import Extension

from hipbuild import files
from hipbuild.build.recipe import Recipe, source_file
from hipbuild.cache import read_record, write_record
from hipbuild.errors import HipBuildError, diagnostic, say
from hipbuild.setuptools.extension import arguments_for, needs_gpu, unknown_tools
from hipbuild.shadow.closure import missing_source

if TYPE_CHECKING:
    from setuptools.command.build_ext import build_ext

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".pxd", ".pxi")
_OLDEST_PYTHON = "0x030A0000"


def describe(command: build_ext, extension: Extension) -> Recipe:
    for tool in unknown_tools(extension):
        cause = f"extra_compile_args[{tool!r}] of {extension.name} is not used"
        say(diagnostic("", "warning", cause, "The keys are cxx, nvcc and nvcc_dlink."))
    for path in map(str, extension.sources):
        if not os.path.isfile(path):
            raise missing_source(path)
    folder = os.path.join(command.build_temp, command.get_ext_fullname(extension.name))
    output = command.get_ext_fullpath(extension.name)
    is_gpu, libraries = needs_gpu(extension), command.get_libraries(extension)
    dlink_flags = arguments_for(extension, "nvcc_dlink")
    limited_api = getattr(extension, "py_limited_api", False)
    if any(os.fspath(source).endswith(".pyx") for source in extension.sources):
        extension = _cythonize(command, extension, folder)
        libraries = list(dict.fromkeys([*libraries, *extension.libraries]))

    compiler: Any = command.compiler
    defined = [*compiler.macros, *extension.define_macros, *((n,) for n in extension.undef_macros)]
    macros = [_macro(*definition) for definition in defined]
    cxx_flags, nvcc_flags = arguments_for(extension, "cxx"), arguments_for(extension, "nvcc")
    if limited_api and not any("Py_LIMITED_API" in f for f in (*macros, *cxx_flags, *nvcc_flags)):
        macros.append(f"-DPy_LIMITED_API={_OLDEST_PYTHON}")
    debug = ["-g"] if command.debug else []
    # Python's own flags ask for debug information, which is slow to make only to be stripped.
    unused = ["-g0"] if {"-s", "-Wl,-s", "-Wl,--strip-all"} & {*extension.extra_link_args} else []
    run_paths = [*extension.runtime_library_dirs, *compiler.runtime_library_dirs]
    return Recipe(
        name=extension.name,
        needs_gpu=is_gpu,
        sources=[source_file(extension.name, _relative(path)) for path in compiled(extension)],
        depends=[os.fspath(path) for path in extension.depends if os.path.exists(path)],
        folder=folder,
        output=output,
        macros=macros,
        include_dirs=[_relative(d) for d in (*extension.include_dirs, *compiler.include_dirs) if d],
        compilers={"c": _bare(compiler.compiler_so), "c++": _bare(compiler.compiler_so_cxx)},
        cxx_flags=[*unused, *debug, *cxx_flags],
        nvcc_flags=[*debug, *nvcc_flags],
        dlink_flags=dlink_flags,
        linker=compiler.linker_so_cxx,
        extra_objects=[*map(str, extension.extra_objects), *compiler.objects],
        library_dirs=[*map(str, extension.library_dirs), *compiler.library_dirs],
        link_flags=[
            *(word for path in run_paths for word in ("-Xlinker", f"-rpath={path}")),
            *(f"-l{name}" for name in (*libraries, *compiler.libraries)),
            *(flag for flag in dlink_flags if flag.startswith(("-l", "-L"))),
            *extension.extra_link_args,
        ],
    )


def compiled(extension: Extension) -> list[str]:
    """Return the sources that each give an object."""
    paths = dict.fromkeys(map(str, extension.sources))
    return [path for path in paths if not path.endswith(_HEADERS)]


def _macro(name: str, *value: object) -> str:
    if not value:
        return f"-U{name}"
    return f"-D{name}" if value[0] is None else f"-D{name}={value[0]}"


def _relative(path: str | os.PathLike[str]) -> str:
    """Spell a path inside the project without the project's own place, which caches must ignore."""
    text, here = os.fspath(path), os.getcwd()
    return text[len(here) + 1 :].lstrip("/") or "." if files.is_under(text, here) else text


def _bare(command: list[str]) -> list[str]:
    """Take a cache off the front of CC or CXX; the setting `launcher` does that job."""
    return list(itertools.dropwhile(lambda word: re.search(r"(^|/)s?ccache$", word), command))


def _cythonize(command: build_ext, extension: Extension, folder: str) -> Extension:
    try:
        from Cython import __version__ as version
        from Cython.Build.Dependencies import create_dependency_tree, cythonize
        from Cython.Compiler.Errors import CompileError
    except ImportError:
        raise HipBuildError(
            f"{extension.name} has a .pyx source, but Cython is not installed",
            "Add cython to build-system.requires in pyproject.toml.",
        ) from None
    # Cython goes by dates alone.
    record = Path(folder, "cython-inputs")
    key = files.digest(version, [*map(str, extension.include_dirs)], extension.language)
    last_key, digests = read_record(record) or ("", {})
    is_current = last_key == key and digests == _digests(digests)
    try:
        modules = cythonize(
            [extension],
            build_dir=folder,
            include_path=[".", *map(str, extension.include_dirs)],
            force=command.force or not is_current,
            quiet=True,
        )
    except CompileError as error:
        raise HipBuildError(f"Cython cannot compile {error}") from None
    module: Extension = modules[0]
    sources = [path for path in map(str, extension.sources) if path.endswith(".pyx")]
    read = [path for s in sources for path in create_dependency_tree().all_dependencies(s)]
    write_record(record, (key, _digests(read)))
    # The generated file is not beside the .pyx file, where its own headers are.
    beside = {os.path.dirname(path) or "." for path in sources}
    module.include_dirs = [*module.include_dirs, *sorted(beside)]
    return module


def _digests(paths: Iterable[str]) -> dict[str, str]:
    return {path: files.content_digest(path) for path in paths if os.path.isfile(path)}
