"""Scripts named after build tools, which show hipbuild the build folders that a script uses.

A build tool decides what is out of date before it starts any compiler, so a folder has to learn of
a new setting before the tool runs.
"""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from hipbuild import cmake_dir, files
from hipbuild.toolkit import libraries
from hipbuild.toolkit.commands import TOOLS
from hipbuild.toolkit.standin import CURRENT, Toolkit

_FOLDER = "relays"
_NOT_CONFIGURING = (
    "--|-[ENhH]|-P*|--build|--install|--open|--workflow|--find-package|--list-presets*"
    "|-version|--version*|-help|--help*|-usage|--system-information"
)


def search_path(toolkit: Toolkit, path: str) -> str:
    """Add a relay for each tool that it has to a PATH, which begins with the toolkit's `bin`."""
    folders = (name for name in path.split(":") if f"/{_FOLDER}/hipbuild-" not in name)
    path = ":".join(folders)
    found = {name: shutil.which(name, path=path) for name in (*TOOLS, "meson")}
    tools = {name: os.path.abspath(program) for name, program in found.items() if program}
    folder = toolkit.root / _FOLDER / f"hipbuild-{files.digest(tools)[:12]}"
    for name, program in tools.items():
        before = _before_meson(toolkit) if name == "meson" else _announcing(toolkit, name)
        lines = ["#!/bin/sh", *before]
        if name == "cmake":
            lines += _before_cmake(toolkit, folder)
        lines.append(f'exec {shlex.quote(program)} "$@"\n')
        files.update(folder / name, os.fsencode("\n".join(lines)), 0o700)
    # The toolkit's own programs stay first.
    first, _, rest = path.partition(":")
    return f"{first}:{folder}:{rest}"


def _announcing(toolkit: Toolkit, name: str) -> list[str]:
    announce = shlex.quote(str(toolkit.nvcc.with_name("hipbuild-relay")))
    return [
        f'if [ -n "${CURRENT}" ]; then',
        f'  bin=$({announce} {name} "$@" </dev/null) || exit',
        # Meson calls nvcc by name, and its ccache takes that file to stand for the settings.
        f'  [ "$bin" = "${CURRENT}/bin" ] || PATH=$bin:$PATH',
        "fi",
    ]


def _removing(text: str, variable: str) -> str:
    part = shlex.quote(text)
    rest = f"${{{variable}%%{part}*}}${{{variable}#*{part}}}"
    return f"case ${variable} in *{part}*) {variable}={rest} ;; esac"


def _before_meson(toolkit: Toolkit) -> list[str]:
    # Its find_library() takes whatever links to be there.
    return [_removing(f":{toolkit.root / libraries.UNAVAILABLE}", "LIBRARY_PATH")]


def _before_cmake(toolkit: Toolkit, folder: Path) -> Iterator[str]:
    # It writes down where it found make or ninja, and that should be the real one.
    yield _removing(f"{folder}:", "PATH")
    initial = shlex.quote(f"{cmake_dir()}/HipBuildInitialCache.cmake")
    yield "configures=$1"
    yield f"for word; do case $word in {_NOT_CONFIGURING}) configures= ;; esac; done"
    yield f'[ -z "$configures" ] || [ ! -f {initial} ] || set -- "$@" -C {initial}'
    if " " in str(toolkit.lib):
        # It learns the library folders from gcc's output, which does not quote them. Other tools
        # would split this flag in two.
        flag = shlex.quote(f'"-L{toolkit.lib}/stubs"')
        yield f'[ "$1" = --build ] || export LDFLAGS="$LDFLAGS "{flag}'
