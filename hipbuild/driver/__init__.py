"""The programs in a stand-in toolkit's `bin`. They start once per source file, so import little."""

from __future__ import annotations

import importlib
import os
import signal
import sys
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from hipbuild.errors import exit_status
from hipbuild.settings import of_running_build

#: Names the folder of a trial build, while `hipbuild check --compile` runs one.
TRIAL = "_HIPBUILD_TRIAL"


def program(name: str) -> ModuleType:
    """Import the module that has a program's `main`."""
    modules = {"nvidia-smi": "smi", "host-launcher": "host"}
    if TRIAL in os.environ:
        modules["nvcc"] = "trial.nvcc"
    return importlib.import_module(f"{__name__}.{modules.get(name, name)}")


def main() -> NoReturn:
    """Run as `NAME PATH ARGUMENT...`, where PATH is that of the script in the toolkit."""
    name, path, *arguments = sys.argv[1:]
    # ninja and make end their jobs with this one, and compilers must not be left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    def run() -> int:
        from hipbuild.toolkit import build_trees
        from hipbuild.toolkit.standin import Toolkit

        if name == "relay":
            root = build_trees.announce(Path(path).parent.parent, of_running_build(), arguments)
            sys.stdout.buffer.write(bytes(root / "bin"))
            return 0

        toolkit, words = Toolkit.containing(path), arguments
        if name == "host-launcher":
            toolkit, words = build_trees.follow_command(toolkit, arguments)
        with toolkit.cache.in_use():
            return int(program(name).main(toolkit, words))

    sys.exit(exit_status(run))
