"""The environment in which any build finds the stand-in toolkit."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from hipbuild import journal
from hipbuild.cache import Cache
from hipbuild.errors import say
from hipbuild.rocm import backend
from hipbuild.settings import Settings
from hipbuild.toolkit import build_trees, patches, relays
from hipbuild.toolkit.standin import Toolkit


class Build(NamedTuple):
    """A build in progress. With the CUDA backend it has no toolkit."""

    toolkit: Toolkit | None
    environment: dict[str, str]
    cache: Cache


@contextmanager
def building(
    settings: Settings,
    *,
    command: Sequence[str] = (),
    always_report: bool = False,
    repeat_messages: bool = False,
) -> Iterator[Build]:
    """Set a build up, and print the summary at its end.

    If `command` works in a configured tree, that supplies the settings which were not given.
    `repeat_messages` is for a command that hides the output of the programs that it runs.
    """
    settings = build_trees.settings_for(command, settings)
    cache = Cache.open(settings)
    if backend.choose(settings) == "cuda":
        path = f"{backend.require_nvcc().parent}:{os.environ.get('PATH', os.defpath)}"
        chosen = {**settings.as_environment(), "HIPBUILD_BACKEND": "cuda", "PATH": path}
        with cache.in_use():
            yield Build(None, {**os.environ, **chosen}, cache)
        return
    with cache.in_use(), journal.opened() as log:
        toolkit = Toolkit(replace(settings, cache_dir=str(cache.folder)))
        warning = patches.warn_if_untested(toolkit.rocm)
        environment = {**os.environ, **toolkit.environment()}
        environment["PATH"] = relays.search_path(toolkit, environment["PATH"])
        yield Build(toolkit, environment, toolkit.cache)
        for message in log.messages() if repeat_messages else ():
            if message != warning:
                say(message)
        counts = log.counts()
        if log.is_outermost and (counts or always_report):
            say(journal.summary(counts, toolkit.settings.arch, log.seconds))
