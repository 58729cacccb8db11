"""The settings that commands take as options."""

from __future__ import annotations

import argparse

from hipbuild import settings

GROUP = "settings"
_NAMES = ("arch", "backend", "rocm_path", "route", "warp")


def add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(GROUP)
    for name in _NAMES:
        doc = settings.FIELDS[name].metadata["doc"].replace("`", "")
        group.add_argument(f"--{settings.key(name)}", help=doc)


def given_settings(options: argparse.Namespace) -> dict[str, object]:
    return {name: getattr(options, name) for name in _NAMES}
