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
    add_settings(parser)
    parser.set_defaults(others=[])  # The arguments that this parser does not know.


def execute(options: argparse.Namespace) -> int:
    flow.main(options.action, options.others, given_settings(options), options.allow_no_gpu_code)
    return 0
