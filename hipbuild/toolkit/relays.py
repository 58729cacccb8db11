"""Scripts named cmake, make and ninja, which show hipbuild the build folders that a script uses.

A build tool decides what is out of date before it starts any compiler, so a folder has to learn of
a new setting before the tool runs.
"""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from hipbuild import files
from hipbuild.toolkit.commands import TOOLS
from hipbuild.toolkit.standin import CURRENT, Toolkit

_FOLDER = "relays"


def search_path(toolkit: Toolkit, path: str) -> str:
    """Add a relay for each tool that it has to a PATH, which begins with the toolkit's `bin`."""
    folders = (name for name in path.split(":") if f"/{_FOLDER}/hipbuild-" not in name)
    path = ":".join(folders)
    found = {name: shutil.which(name, path=path) for name in TOOLS}
    tools = {name: os.path.abspath(program) for name, program in found.items() if program}
    folder = toolkit.root / _FOLDER / f"hipbuild-{files.digest(tools)[:12]}"
    announce = shlex.quote(str(toolkit.nvcc.with_name("hipbuild-relay")))
    for name, program in tools.items():
        lines = [
            "#!/bin/sh",
            f'if [ -n "${CURRENT}" ]; then',
            f'  bin=$({announce} {name} "$@" </dev/null) || exit',
            # Meson calls nvcc by name, and its ccache takes that file to stand for the settings.
            f'  [ "$bin" = "${CURRENT}/bin" ] || PATH=$bin:$PATH',
            "fi",
        ]
        if name == "cmake":
            lines += _before_cmake(toolkit, folder)
        lines.append(f'exec {shlex.quote(program)} "$@"\n')
        files.update(folder / name, os.fsencode("\n".join(lines)), 0o700)
    # The toolkit's own programs stay first.
    first, _, rest = path.partition(":")
    return f"{first}:{folder}:{rest}"


def _before_cmake(toolkit: Toolkit, folder: Path) -> Iterator[str]:
    # It writes down where it found make or ninja, and that should be the real one.
    own = shlex.quote(f"{folder}:")
    yield f"case $PATH in *{own}*) PATH=${{PATH%%{own}*}}${{PATH#*{own}}} ;; esac"
    if " " in str(toolkit.lib):
        # It learns the library folders from gcc's output, which does not quote them. Other tools
        # would split this flag in two.
        flag = shlex.quote(f'"-L{toolkit.lib}/stubs"')
        yield f'[ "$1" = --build ] || export LDFLAGS="$LDFLAGS "{flag}'
