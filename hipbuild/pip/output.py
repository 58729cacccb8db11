"""Running a build backend, and what may be shown of it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext

from hipbuild import process
from hipbuild.errors import ToolFailed, say
from hipbuild.pip.mirror import Mirror

_CREDENTIALS = re.compile(r"(?<=://)([^\s/:]*:)?[^\s/]*@")


def masked(text: str) -> str:
    """Hide the password in each URL or, where there is none, the token in the user's place."""
    return _CREDENTIALS.sub(lambda found: f"{found[1] or ''}****@", text)


class Backend:
    """Runs hooks. Their output is shown as it comes, or else only if they fail."""

    def __init__(self, mirror: Mirror | None, is_verbose: bool, is_silent: bool = False) -> None:
        self._mirror = mirror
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
        held: list[str] = []
        show = say if self._is_verbose else held.append
        with (
            self._mirror.watching() if self._mirror else nullcontext() as enter,
            process.start(
                cmd, cwd=cwd, env=variables, preexec_fn=enter, **process.CAPTURED
            ) as child,
        ):
            for line in child.stdout or ():
                text = os.fsdecode(line).rstrip("\n")
                show(masked(text.replace(self._mirror.root, "") if self._mirror else text))
        if child.returncode:
            if held and not self._is_silent:
                say("\n".join(held))
            raise ToolFailed("the build backend failed", child.returncode)
