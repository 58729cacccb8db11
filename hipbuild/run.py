"""The environment in which any build finds the stand-in toolkit."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from hipbuild import cmake_dir, journal, ownwheel
from hipbuild.cache import Cache
from hipbuild.errors import say
from hipbuild.rocm import backend
from hipbuild.settings import Settings
from hipbuild.toolkit.standin import Toolkit, own_version

# Holds the sitecustomize module that patches torch on import.
_STARTUP_HOOK = os.path.join(os.path.dirname(os.path.abspath(__file__)), "torch", "site")


class Build(NamedTuple):
    """A build in progress. With the CUDA backend it has no toolkit."""

    toolkit: Toolkit | None
    environment: dict[str, str]
    cache: Cache

    def for_installer(self, command: Sequence[str]) -> dict[str, str]:
        """Return the environment for a command that may install a project's build requirements."""
        version = self.toolkit.version if self.toolkit else own_version()
        own = ownwheel.environment(self.cache, version, command)
        path = ":".join(filter(None, [_STARTUP_HOOK, self.environment.get("PYTHONPATH")]))
        return {"HipBuild_DIR": cmake_dir(), **self.environment, **own, "PYTHONPATH": path}


@contextmanager
def building(
    settings: Settings, *, always_report: bool = False, repeat_messages: bool = False
) -> Iterator[Build]:
    """Set a build up. At its end, print the summary and keep the cache within its limit.

    `repeat_messages` is for a command that hides the output of the programs that it runs.
    """
    if backend.choose(settings) == "cuda":
        path = f"{backend.require_nvcc().parent}:{os.environ.get('PATH', os.defpath)}"
        chosen = {**settings.as_environment(), "HIPBUILD_BACKEND": "cuda", "PATH": path}
        yield Build(None, {**os.environ, **chosen}, Cache.open(settings))
        return
    toolkit = Toolkit(settings)
    with toolkit.cache.in_use(), journal.opened() as log:
        environment = {**os.environ, **settings.as_environment(), **toolkit.environment()}
        yield Build(toolkit, environment, toolkit.cache)
        for message in log.messages() if repeat_messages else ():
            say(message)
        counts = log.counts()
        if log.is_outermost and (counts or always_report):
            say(journal.summary(counts, toolkit.settings.arch, log.seconds))
    if counts and log.is_outermost:
        toolkit.cache.evict(settings.cache_size)
