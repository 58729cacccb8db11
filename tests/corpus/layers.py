"""Makes a virtual environment that also sees this one: `python -m corpus.layers FOLDER`.

pip then installs only what is missing, and cannot replace this environment's torch.
"""

from __future__ import annotations

import site
import sys
import venv
from pathlib import Path


def create(folder: Path, *, with_pip: bool = False) -> None:
    venv.create(folder, symlinks=True, with_pip=with_pip)
    outer = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    lines = [f"import site; site.addsitedir({path!r})\n" for path in outer + site.getsitepackages()]
    (inner,) = folder.glob("lib/python*/site-packages")
    (inner / "outer.pth").write_text("".join(lines))


if __name__ == "__main__":
    create(Path(sys.argv[1]), with_pip=True)
