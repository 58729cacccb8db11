"""The programs in a stand-in toolkit's `bin`. They start once per source file, so import little."""

from __future__ import annotations

import signal
import sys
from typing import NoReturn

from hipbuild.errors import exit_status


def main() -> NoReturn:
    """Run as `NAME PATH ARGUMENT...`, where PATH is that of the script in the toolkit."""
    name, path, *arguments = sys.argv[1:]
    # ninja and make end their jobs with this one, and compilers must not be left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    def run() -> int:
        from hipbuild.driver import host, nvcc, smi, tally
        from hipbuild.toolkit.standin import Toolkit

        programs = {"nvcc": nvcc, "nvidia-smi": smi, "host-launcher": host, "tally": tally}
        return int(programs[name].main(Toolkit.containing(path), arguments))

    sys.exit(exit_status(run))
