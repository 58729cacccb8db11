"""`hipbuild run`."""

from __future__ import annotations

import argparse

from hipbuild import settings
from hipbuild.cli.options import add_settings, given_settings
from hipbuild.errors import HipBuildError
from hipbuild.pip.command import run


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument(
        "words", nargs=argparse.REMAINDER, metavar="-- COMMAND...", help="what to run"
    )


def execute(options: argparse.Namespace) -> int:
    command = options.words[1:] if options.words[:1] == ["--"] else options.words
    if not command:
        raise HipBuildError("there is no command to run", "For example: hipbuild run -- make")
    run(command, settings.load(given_settings(options)))
    return 0
