"""`hipbuild cache`."""

from __future__ import annotations

import argparse

from hipbuild import settings
from hipbuild.cache import Cache
from hipbuild.errors import HipBuildError

_KEPT = (
    "toolkits and headers that build folders may name; `hipbuild cache clean --all` removes them"
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["info", "clean"], help="show its size, or empty it")
    parser.add_argument(
        "--all",
        action="store_true",
        help="with clean: also remove the toolkits and headers that build folders may name, "
        "and the caches of other versions",
    )
    parser.epilog = "Compiled objects are kept by ccache: see `ccache --show-stats` and `--clear`."


def execute(options: argparse.Namespace) -> int:
    if options.all and options.action != "clean":
        raise HipBuildError("--all is an option of `hipbuild cache clean`", "Leave it out.")
    store = Cache.open(settings.load())
    if options.action == "clean":
        _clean(store, options.all)
    else:
        _describe(store)
    return 0


def _clean(store: Cache, kept_too: bool) -> None:
    sweep = store.clean(kept_too=kept_too)
    print(f"Removed {_readable(sweep.removed)} from {store.folder}")
    if sweep.in_use:
        print(f"Left {_readable(sweep.in_use)} that a running build is using")
    if sweep.kept:
        print(f"Kept {_readable(sweep.kept)} of {_KEPT}")


def _describe(store: Cache) -> None:
    entries = list(store.entries())
    total = _readable(sum(entry.size for entry in entries))
    print(f"{store.folder}: {total} of at most {_readable(store.limit)}")
    for area in sorted({entry.path.parent.name for entry in entries}):
        sizes = [entry.size for entry in entries if entry.path.parent.name == area]
        print(f"  {area:<14}{_readable(sum(sizes)):>11}  in {len(sizes)}")
    if kept := sum(entry.size for entry in entries if entry.is_kept):
        print(f"{_readable(kept)} of this is {_KEPT}")


def _readable(size: int) -> str:
    return f"{size / 1024**3:.1f} GiB" if size >= 1024**3 else f"{size / 1024**2:.1f} MiB"
