"""`hipbuild pip`."""

from __future__ import annotations

import argparse

from hipbuild.cli.options import add_settings, given_settings
from hipbuild.pip import flow


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["install", "wheel"], help="followed by pip's arguments")
    parser.add_argument(
        "--allow-no-gpu-code",
        action="store_true",
        help="accept a package that has CUDA sources, but whose wheel has no AMD kernels",
    )
    parser.add_argument(
        "--allow-mismatch",
        action="store_true",
        help="install a wheel that was built for another GPU, ROCm or torch, with a warning",
    )
    parser.add_argument(
        "--local-version",
        action="store_true",
        help="add what a wheel is built for to its version, as in 1.0+rocm7.2.gfx942",
    )
    add_settings(parser)
    parser.set_defaults(others=[])  # The arguments that this parser does not know.


def execute(options: argparse.Namespace) -> int:
    switches = flow.Switches(*(getattr(options, name) for name in flow.Switches._fields))
    flow.main(options.action, options.others, given_settings(options), switches)
    return 0
