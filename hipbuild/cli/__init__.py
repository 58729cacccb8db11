"""The `hipbuild` command. Each subcommand is a module with `configure` and `execute`."""

from __future__ import annotations

import argparse
import importlib
import signal
import sys
from collections.abc import Sequence

from hipbuild import __version__
from hipbuild.errors import HipBuildError, did_you_mean, exit_status

COMMANDS = {
    "pip": "build packages from source for AMD GPUs, and install them or keep the wheels",
    "run": "run a build command with the stand-in CUDA toolkit",
    "exec": "run a program that calls nvcc, or opens CUDA's libraries by name",
    "check": "say whether a project will port, from its text or with the compiler",
    "doctor": "examine this machine's ROCm, GPUs and settings, and compile a test kernel",
    "hipify": "translate CUDA source to HIP, leaving the originals alone",
    "inspect": "list the GPU targets and kernels in a binary or a wheel, and what a wheel is for",
    "cache": "show or empty hipbuild's cache",
}


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """Make the parser. With `only`, the other commands are listed but not imported."""
    parser = argparse.ArgumentParser(
        prog="hipbuild", description="Build unmodified CUDA extensions for AMD GPUs."
    )
    parser.add_argument("--version", action="version", version=f"hipbuild {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if only in (None, name):
            module = importlib.import_module(f"hipbuild.cli.{name}")
            module.configure(command)
            command.set_defaults(execute=module.execute)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    def dispatch() -> int:
        name = words[0] if words else ""
        if name == "serve":  # For programs that compile as they run, and not for people.
            from hipbuild.running import serve

            return serve.main(words[1:])
        if name and not name.startswith("-") and name not in COMMANDS:
            remedy = f"{did_you_mean(name, COMMANDS)}The commands are: {', '.join(COMMANDS)}."
            raise HipBuildError(f"there is no command called {name}", remedy)
        parser = build_parser(name)
        # `hipbuild check PATH` takes options after PATH, so argparse cannot find its command.
        end = words.index("--") if name == "check" and "--" in words[2:] else len(words)
        options, others = parser.parse_known_args(words[:end])
        options.build = words[end + 1 :]
        if others and not hasattr(options, "others"):
            parser.error(f"unrecognized arguments: {' '.join(others)}")
        options.others = others
        return int(options.execute(options))

    return exit_status(dispatch)
