"""`hipbuild doctor`."""

from __future__ import annotations

import argparse

from hipbuild import doctor, terminal
from hipbuild.cli.options import add_settings, given_settings

_STATUS_WIDTH, _TOPIC_WIDTH = 9, 13


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.epilog = "The exit status is 1 if there is an error."


def execute(options: argparse.Namespace) -> int:
    errors = 0
    for status, topic, text, fix in doctor.examine(given_settings(options)):
        label = terminal.coloured(status.ljust(_STATUS_WIDTH)) + topic.ljust(_TOPIC_WIDTH)
        lines = map(terminal.printable, [text, *fix.splitlines()])
        print(label + f"\n{' ' * (_STATUS_WIDTH + _TOPIC_WIDTH + 2)}".join(lines), flush=True)
        errors += status == "error"
    plural = "" if errors == 1 else "s"
    print(f"\n{errors} error{plural} to fix." if errors else "\nReady to build.")
    return int(errors > 0)
