"""Running any build command so that it finds the stand-in toolkit."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from hipbuild import journal, process
from hipbuild.errors import say
from hipbuild.rocm import backend
from hipbuild.settings import Settings
from hipbuild.toolkit.standin import Toolkit


class Build(NamedTuple):
    """A build in progress. With the CUDA backend it has no toolkit."""

    toolkit: Toolkit | None
    environment: dict[str, str]


@contextmanager
def building(settings: Settings) -> Iterator[Build]:
    """Set a build up. At its end, print the summary and keep the cache within its limit."""
    if backend.choose(settings) == "cuda":
        nvcc = backend.require_nvcc()
        path = f"{nvcc.parent}:{os.environ.get('PATH', os.defpath)}"
        chosen = {**settings.as_environment(), "HIPBUILD_BACKEND": "cuda", "PATH": path}
        yield Build(None, {**os.environ, **chosen})
        return
    toolkit = Toolkit(settings)
    with toolkit.cache.in_use(), journal.opened() as log:
        yield Build(toolkit, {**os.environ, **toolkit.environment(), **log.environment})
        counts = log.counts()
        if counts and log.is_outermost:
            say(log.summary(toolkit.settings.arch))
    if counts:
        toolkit.cache.evict(settings.cache_size)


def run(command: Sequence[str], settings: Settings) -> None:
    with building(settings) as build:
        process.call(command, env=build.environment, close_fds=False)
