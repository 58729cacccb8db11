"""Which build folders a command works in, read as its program reads its arguments."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hipbuild.errors import HipBuildError
from hipbuild.settings import read_toml
from hipbuild.toolkit import presets

# For make and ninja: the short options that take a value, and those with which nothing is built.
_MAKE = "CEfIoW", {*"hnpqv", "--help", "--version", "--dry-run", "--just-print", "--question"}
_NINJA = "Cdfjkltw", {*"hnt", "--help", "--version"}
_BUILDERS = {"make": _MAKE, "gmake": _MAKE, "ninja": _NINJA, "ninja-build": _NINJA}
#: The programs that can start a build in a configured folder.
TOOLS = ("cmake", *_BUILDERS)

_CMAKE_VALUES = {*(f"-{letter}" for letter in "ABCDGSTU"), "--toolchain", "--install-prefix"}
_CMAKE_IDLE = re.compile(r"-[EPN]|--(install|open|find-package|version|help.*|list-presets.*)")
_INSTALLER = re.compile(r"pip[\d.]*|uv|build|pyproject-build")
_BUILD_DIR = re.compile(r"(?:-C|--config-settings?=)?(?:skbuild\.)?build-dir=(.*)")


def folders(command: Sequence[str]) -> list[Path]:
    """Return the folders in which a command configures or builds. They need not exist."""
    words = command[2:] if command[1:2] == ["-m"] else command
    program, arguments = os.path.basename(words[0] if words else ""), words[1:]
    if program == "cmake":
        found = _of_cmake(arguments)
    elif program in _BUILDERS:
        found = _of_builder(arguments, *_BUILDERS[program])
    elif len(command) == 1 and os.path.isdir(command[0]):
        found = _of_scikit_build(Path(command[0]), [])
    elif _INSTALLER.fullmatch(program):
        found = _of_installer(program, arguments)
    else:
        return []
    return [path.absolute() for path in found]


def _of_cmake(arguments: Sequence[str]) -> Iterator[Path]:
    options: dict[str, str] = {}
    paths = []
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if word == "--":
            break
        if _CMAKE_IDLE.fullmatch(word):
            return
        if name in ("--preset", *_CMAKE_VALUES):
            options[name] = value if equals else next(words, "")
        elif word[:2] in _CMAKE_VALUES:
            options[word[:2]] = word[2:]
        elif not word.startswith("-"):
            paths.append(Path(word))
    mode = arguments[0] if arguments else ""
    if mode == "--build" and arguments[1:2] and not arguments[1].startswith("-"):
        yield Path(arguments[1])
    elif mode == "--workflow":
        name = options.get("--preset") or "".join(map(str, paths[:1]))
        yield from presets.build_folder(Path(), "workflow", name)
    elif mode == "--build":
        yield from presets.build_folder(Path(), "build", options.get("--preset", ""))
    elif "-B" in options:
        yield Path(options["-B"])
    elif "--preset" in options:
        source = Path(options["-S"]) if "-S" in options else [Path(), *paths][-1]
        yield from presets.build_folder(source, "configure", options["--preset"])
    elif paths and (paths[-1] / "CMakeCache.txt").is_file():
        yield paths[-1]
    elif paths or "-S" in options:
        yield Path()


def _of_builder(arguments: Sequence[str], with_value: str, idle: set[str]) -> Iterator[Path]:
    folder, file = Path(), ""
    words = iter(arguments)
    for word in words:
        name, _, value = word.partition("=")
        if short := re.fullmatch(rf"-(?!-)([^{with_value}]*)(.?)(.*)", word):
            flags, name, value = short.groups()
            if not idle.isdisjoint(flags + name):
                return
            value = value or (next(words, "") if name else "")
        elif name in idle:
            return
        elif name in ("--directory", "--file", "--makefile"):
            value = value or next(words, "")
        if name in ("C", "--directory"):
            folder /= value
        elif name in ("f", "--file", "--makefile"):
            file = value
    # Somebody's own makefile may lie beside a build that was configured in the source folder.
    if not file or re.fullmatch(r"Makefile2?|build(-\w+)?\.ninja", os.path.basename(file)):
        yield folder


def _of_installer(program: str, arguments: Sequence[str]) -> Iterator[Path]:
    """These may run a cmake of their own, which no relay stands in front of."""
    is_pip = "pip" in program or arguments[:1] == ["pip"]
    if "build" not in program and {"install", "wheel", "build", "sync"}.isdisjoint(arguments):
        return
    named = (re.sub(r"^(-e|--editable=)|\[.*\]$", "", word) for word in arguments)
    projects = [Path(word) for word in named if word and os.path.isfile(f"{word}/pyproject.toml")]
    given = [match[1] for word in arguments if (match := _BUILD_DIR.fullmatch(word))]
    for project in projects if projects or is_pip else [Path()]:
        yield from _of_scikit_build(project, given)


def _of_scikit_build(project: Path, given: Sequence[str]) -> Iterator[Path]:
    table: Any = {}
    # The installer reports a file that cannot be read.
    with suppress(OSError, HipBuildError, KeyError, TypeError):
        table = dict(read_toml(project / "pyproject.toml")["tool"]["scikit-build"])
    template = os.environ.get("SKBUILD_BUILD_DIR") or [table.get("build-dir", ""), *given][-1]
    if not template:
        return
    fixed, brace, rest = str(template).partition("{")
    above, _, start = fixed.rpartition("/") if brace else (fixed, "", "")
    pattern = re.sub(r"(\{.*?\})+", "*", start + brace + rest)
    for tree in (project / above).glob(pattern) if brace else [project / above]:
        with suppress(OSError, ValueError, KeyError):
            made_by = json.loads((tree / ".skbuild-info.json").read_bytes())["python_executable"]
            # The fields of the name tell one interpreter's folder from another's.
            if not brace or os.path.realpath(made_by) == os.path.realpath(sys.executable):
                yield tree
