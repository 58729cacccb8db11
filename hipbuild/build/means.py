"""What a graph is built with, for some settings."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from hipbuild import process
from hipbuild.build import graph
from hipbuild.build.runner import Runner
from hipbuild.build.tools import PlainTools, RocmTools
from hipbuild.cache import Cache
from hipbuild.run import Build, building
from hipbuild.settings import Settings


class Means(NamedTuple):
    tools: graph.Tools
    runner: Runner


@contextmanager
def prepared(settings: Settings, needs_gpu: bool, always_report: bool = False) -> Iterator[Means]:
    """Modules without GPU code need neither ROCm nor a target."""
    with ExitStack() as stack:
        if needs_gpu:
            build = stack.enter_context(building(settings, always_report=always_report))
        else:
            build = Build(None, dict(os.environ), Cache.open(settings))
        stack.enter_context(build.cache.in_use())
        yield Means(
            RocmTools(build.toolkit) if build.toolkit else PlainTools(),
            Runner(build.cache, build.environment, settings.jobs or process.default_jobs()),
        )
