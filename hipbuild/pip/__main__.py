"""What `uv` on a build's PATH runs: `python -m hipbuild.pip REAL_UV ARGUMENT...`."""

import os
import sys

from hipbuild import process
from hipbuild.errors import exit_status
from hipbuild.pip.installers import Uv


def main() -> int:
    command = sys.argv[1:]
    with Uv(command[:1]).launching(command, os.environ) as (words, variables):
        process.call(words, env=variables, close_fds=False)
    return 0


if __name__ == "__main__":
    sys.exit(exit_status(main))
