"""`hipbuild cache`."""

from __future__ import annotations

import argparse

from hipbuild import cache, settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["info", "clean"], help="show its size, or empty it")
    parser.epilog = "Compiled objects are kept by ccache: see `ccache --show-stats` and `--clear`."


def execute(options: argparse.Namespace) -> int:
    chosen = settings.load()
    store = cache.Cache(cache.folder(chosen))
    entries = list(store.entries())
    total = _readable(sum(entry.size for entry in entries))
    if options.action == "clean":
        store.clean()
        print(f"Removed {total} from {store.folder}")
        return 0
    print(f"{store.folder}: {total} of at most {_readable(chosen.cache_size)}")
    for area in sorted({entry.path.parent.name for entry in entries}):
        sizes = [entry.size for entry in entries if entry.path.parent.name == area]
        print(f"  {area:<14}{_readable(sum(sizes)):>11}  in {len(sizes)}")
    return 0


def _readable(size: int) -> str:
    return f"{size / 1024**3:.1f} GiB" if size >= 1024**3 else f"{size / 1024**2:.1f} MiB"
