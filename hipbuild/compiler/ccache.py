"""Keeping results in ccache, and through it in any remote store that it is set up for.

ccache cannot see through the overlay or use per-pass precompiled headers, and takes every new
temporary folder for a new compilation. So it is shown a simpler one: a source file that holds only
a key. On a miss it starts a script in the compiler's place, which waits here for the real work.
"""

from __future__ import annotations

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hipbuild import files, process

# Its standard input is a socket, whose other end closes if hipbuild is killed.
_STAND_IN = b"""\
#!/bin/sh
case " $* " in *" -E "*) exit 1 ;; esac
echo miss >&0 && read -r answer && test "$answer" = keep
"""
_COMMAND = ("./gcc", "-c", "key.c", "-MD", "-MF", "object.d", "-o", "object.o")
_SETTINGS = {
    "CCACHE_COMPILERCHECK": "none",
    "CCACHE_COMPILERTYPE": "gcc",
    "CCACHE_DEPEND": "1",
    "CCACHE_DIRECT": "1",
    "CCACHE_NOHASHDIR": "1",
    "CCACHE_BASEDIR": "",
    "CCACHE_PREFIX": "",
    "CCACHE_SLOPPINESS": "include_file_mtime,include_file_ctime,locale",
}
# The last three are for the real compiler, and would become part of the key.
_UNWANTED = (
    *("CCACHE_NODIRECT", "CCACHE_NODEPEND", "CCACHE_HASHDIR", "CCACHE_COMPILER"),
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"),
)


def fetch(ccache: str, key: str, scratch: Path, make: Callable[[], bytes | None]) -> bytes | None:
    """Return what is kept under a key; or else call `make`, and keep what it returns.

    If ccache fails in any way, that is a miss.
    """
    folder = scratch / key
    files.write(folder / "gcc", _STAND_IN, 0o700)
    (folder / "key.c").write_text(f'const char key[] = "{key}";\n')
    # Without a header, ccache 4.7 gives a result and its manifest one name in a remote store.
    (folder / "key.h").write_text("\n")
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
            return (folder / "object.o").read_bytes()
        if data := make():
            with suppress(OSError):
                (folder / "object.o").write_bytes(data)
                (folder / "object.d").write_text("object.o: key.c key.h\n")
                ours.sendall(b"keep\n")
    return None


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if name not in _UNWANTED}
    for name in environment.keys() & {"CCACHE_DIR", "CCACHE_CONFIGPATH", "CCACHE_LOGFILE"}:
        environment[name] = os.path.abspath(environment[name])
    return environment | _SETTINGS
