"""Keeping objects in ccache, and through it in any remote store that it is set up for.

ccache cannot see through the overlay or use per-pass precompiled headers, and takes every new
temporary folder for a new compilation. So it is shown a simpler one: a source file that holds only
the digest of the real inputs, and a depfile of the system headers, which it checks itself. On a
miss it starts a script in the compiler's place, which waits here while the real compilation runs.
"""

from __future__ import annotations

import os
import shutil
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hipbuild import files, process
from hipbuild.shadow import depfile

# Its standard input is a socket, whose other end closes if hipbuild is killed.
_STAND_IN = b"""\
#!/bin/sh
case " $* " in *" -E "*) exit 1 ;; esac
echo miss >&0 && read -r answer && test "$answer" = keep
"""
_COMMAND = ("./gcc", "-c", "key.c", "-MD", "-MF", "object.d", "-o", "object.o")
_SETTINGS = {
    "CCACHE_COMPILERCHECK": "none",  # The digest covers the compiler.
    "CCACHE_COMPILERTYPE": "gcc",
    "CCACHE_DEPEND": "1",
    "CCACHE_DIRECT": "1",
    "CCACHE_NOHASHDIR": "1",
    "CCACHE_BASEDIR": "",
    "CCACHE_PREFIX": "",
    # Dates matter only in the project's own files, and those that use them are not cached.
    "CCACHE_SLOPPINESS": "time_macros,include_file_mtime,include_file_ctime,locale",
}
_CONFLICTING = ("CCACHE_NODIRECT", "CCACHE_NODEPEND", "CCACHE_HASHDIR", "CCACHE_COMPILER")

# Makes the object, and returns the system headers that it read; or None if it must not be kept.
Build = Callable[[], list[str] | None]


def fetch(ccache: str, key: str, output: Path, scratch: Path, build: Build) -> list[str] | None:
    """Put the cached object at `output` and return its system headers; or build it and keep it.

    If ccache fails in any way, the object is built all the same.
    """
    folder = scratch / "ccache"
    files.write(folder / "gcc", _STAND_IN, 0o700)
    (folder / "key.c").write_text(f'const char key[] = "{key}";\n')
    ours, theirs = socket.socketpair()
    with (
        open(os.devnull, "wb") as quiet,
        process.start(
            [ccache, *_COMMAND],
            cwd=folder,
            env=_environment(),
            stdin=theirs,
            stdout=quiet,
            stderr=quiet,
        ) as child,
        ours,
    ):
        theirs.close()
        if not ours.recv(16) and child.wait() == 0:
            with files.replacing(output) as partial:
                shutil.copyfile(folder / "object.o", partial)
            return depfile.read(folder / "object.d")[1:]
        headers = build()
        if headers is not None:
            with suppress(OSError):
                shutil.copyfile(output, folder / "object.o")
                (folder / "object.d").write_bytes(_rule(headers))
                ours.sendall(b"keep\n")
    return None


def _rule(headers: list[str]) -> bytes:
    return depfile.render("object.o", ["key.c", *headers]).replace(b" :", b":", 1)


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _CONFLICTING}
    for name in environment.keys() & {"CCACHE_DIR", "CCACHE_CONFIGPATH", "CCACHE_LOGFILE"}:
        environment[name] = os.path.abspath(environment[name])
    return environment | _SETTINGS
