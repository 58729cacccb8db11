"""The changes to torch's Python files. Each can be made again, and over an earlier version's."""

from __future__ import annotations

import re
import shutil
import sys
from pathlib import Path

_HERE = Path(__file__).parent
#: Modules to copy, and where they go in site-packages.
COPIED = {
    _HERE / "src/cuda_bindings.py": "torch/_standin.py",
    _HERE.parent / "corpus/plugins/kernel_launches.py": "kernel_launches.py",
}

# Early, because torch looks for its hooks only once. Global, because extensions that were linked
# against an empty library of this name do not ask for it.
_LOAD_BEFORE = "    from torch._C import *  # noqa: F403\n\n"
_LOAD = (
    "    ctypes.CDLL(os.path.join(os.path.dirname(__file__), 'lib', 'libtorch_hip.so'),"
    " os.RTLD_GLOBAL)\n"
)
_BIND = "from torch import _standin\n_standin.install()\n"


def install(package: Path, hip_version: str) -> None:
    for source, place in COPIED.items():
        shutil.copyfile(source, package.parent / place)

    init = package / "__init__.py"
    text = re.sub(r"(?m)^ *ctypes\.CDLL\(.*_hip\.so'.*\n", "", init.read_text())
    init.write_text(text.removesuffix(_BIND) + _BIND)
    _replace(init, _LOAD_BEFORE, _LOAD + _LOAD_BEFORE)

    version = package / "version.py"
    text = re.sub(r"(?m)^hip = rocm = .*\n", "", version.read_text())
    version.write_text(f"{text}hip = rocm = {hip_version.split('-')[0]!r}\n")

    _replace(
        package / "utils/cpp_extension.py",
        "torch.cuda._is_compiled() and torch.version.hip",
        "torch.version.hip",
    )
    _replace(package / "backends/cuda/__init__.py", "return torch._C._has_cuda\n", "return True\n")


def _replace(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    if old not in text and new not in text:
        sys.exit(f"{path} has no {old.strip()!r}; the stand-in was written for torch 2.13")
    path.write_text(text.replace(old, new))
