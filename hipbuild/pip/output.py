"""Running a build backend, and what may be shown of it."""

from __future__ import annotations

import os
import re
import selectors
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import IO

from hipbuild import process
from hipbuild.errors import ToolFailed, say
from hipbuild.pip.mirror import Mirror
from hipbuild.pip.progress import Display

_CREDENTIALS = re.compile(r"(?<=://)([^\s/:]*:)?[^\s/]*@")
_TICK = 0.2


def masked(text: str) -> str:
    """Hide the password in each URL or, where there is none, the token in the user's place."""
    return _CREDENTIALS.sub(lambda found: f"{found[1] or ''}****@", text)


class BackendFailed(ToolFailed):
    def __init__(self, status: int, output: Sequence[str]) -> None:
        super().__init__("the build backend failed", status)
        self.output = output


class Backend:
    """Runs hooks. Their output is shown as it comes, or else only if they fail."""

    def __init__(
        self,
        mirror: Mirror | None,
        is_verbose: bool,
        is_silent: bool = False,
        display: Display | None = None,
    ) -> None:
        self._mirror = mirror
        self._display = display
        self._is_verbose = is_verbose and not is_silent
        self._is_silent = is_silent

    def __call__(
        self,
        cmd: Sequence[str],
        cwd: str | None = None,
        extra_environ: Mapping[str, str] | None = None,
    ) -> None:
        variables = {**os.environ, **(extra_environ or {}), "PWD": cwd or os.getcwd()}
        variables.pop("OLDPWD", None)
        # Otherwise what a script prints comes late, and even after the error that ends it.
        variables["PYTHONUNBUFFERED"] = "1"
        output: list[str] = []
        with (
            self._mirror.watching() if self._mirror else nullcontext() as enter,
            process.start(
                cmd, cwd=cwd, env=variables, preexec_fn=enter, **process.CAPTURED
            ) as child,
        ):
            assert child.stdout
            try:
                for lines in _batches(child.stdout):
                    texts = [self._cleaned(os.fsdecode(line)) for line in lines]
                    output += texts
                    if self._display:
                        self._display.update(texts)
                    elif texts and self._is_verbose:
                        say("\n".join(texts))
            finally:
                if self._display:
                    self._display.clear()
        if child.returncode:
            if output and not (self._is_silent or self._is_verbose):
                say("\n".join(output))
            raise BackendFailed(child.returncode, output)

    def _cleaned(self, text: str) -> str:
        return masked(text.replace(self._mirror.root, "") if self._mirror else text)


def _batches(pipe: IO[bytes]) -> Iterator[list[bytes]]:
    """Yield the lines that have come, which may be none, a few times each second."""
    pending, due = bytearray(), time.monotonic() + _TICK
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while True:
            if selector.select(due - time.monotonic()):
                if not (data := os.read(pipe.fileno(), 1 << 16)):
                    break
                pending += data
            if time.monotonic() >= due:
                *lines, rest = bytes(pending).split(b"\n")
                yield lines
                pending, due = bytearray(rest), time.monotonic() + _TICK
    if pending:
        yield bytes(pending).removesuffix(b"\n").split(b"\n")
