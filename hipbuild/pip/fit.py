"""Whether a wheel with a record can run here."""

from __future__ import annotations

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from hipbuild.build import wheel_record
from hipbuild.build.wheel_record import WheelRecord, release
from hipbuild.errors import HipBuildError, diagnostic, say
from hipbuild.rocm import installation, targets
from hipbuild.settings import Settings

_TORCH_VERSION_FILE = "torch/version.py"
_HIP = re.compile(rb"""^hip\b.*=\s*['"](\d+\.\d+)""", re.MULTILINE)


class Torch(NamedTuple):
    version: str
    #: The ROCm that it is for. It is empty if it is for none, and None if that is not known.
    rocm: str | None
    is_incoming: bool = False

    def __str__(self) -> str:
        if self.is_incoming:
            return f"the torch {self.version} that pip is about to install"
        return f"the installed torch {self.version}"


class Machine(NamedTuple):
    """What is not known is empty, and fits any wheel."""

    gpus: Sequence[str] = ()
    #: Whether those are present, and not only named by the setting `arch`.
    has_gpus: bool = False
    rocm: installation.Installation | None = None
    torch: Torch | None = None


def machine(settings: Settings, torch: Torch | None) -> Machine:
    xnack = {"0": ":xnack-", "1": ":xnack+"}.get(os.environ.get("HSA_XNACK", ""), "")
    present = [gpu + xnack for gpu in targets.present()]
    named = [name for name in settings.arch if name != "native"]
    gpus = present or (targets.resolve(named) if named else ())
    return Machine(gpus, bool(present), installation.find(settings), torch)


def installed_torch() -> Torch | None:
    """Importing torch takes seconds, so its files are read."""
    try:
        found = metadata.distribution("torch")
    except metadata.PackageNotFoundError:
        return None
    file = Path(str(found.locate_file(_TORCH_VERSION_FILE)))
    return Torch(found.version, _rocm_in(file.read_bytes()) if file.is_file() else None)


def incoming_torch(version: str, wheel: Path | None) -> Torch:
    rocm = None
    if wheel:
        with suppress(KeyError), zipfile.ZipFile(wheel) as archive:
            rocm = _rocm_in(archive.read(_TORCH_VERSION_FILE))
    return Torch(version, rocm, is_incoming=True)


def _rocm_in(version_file: bytes) -> str:
    found = _HIP.search(version_file)
    return found[1].decode() if found else ""


def check(wheel: Path, here: Machine) -> None:
    if not (record := wheel_record.read(wheel)):
        return
    if found := "; ".join(faults(record, here)):
        remedy = "Choose another wheel or torch, or give the package's source to have it built."
        raise HipBuildError(f"{wheel.name} does not fit: {found}", remedy)
    if record.torch and not here.torch:
        needed = f"torch {release(record.torch)} for ROCm {record.rocm}"
        say(diagnostic("", "warning", f"{wheel.name} needs {needed}, and no torch is installed"))


def faults(record: WheelRecord, here: Machine) -> Iterator[str]:
    """Yield each way in which a wheel does not fit."""
    pairs = [(target, gpu) for target in record.targets for gpu in here.gpus]
    if pairs and not any(runs_on(*pair) for pair in pairs):
        built, gpus = (", ".join(map(targets.described, x)) for x in (record.targets, here.gpus))
        which = "this machine has" if here.has_gpus else "the setting arch is"
        yield f"it is for {built}, but {which} {gpus}"
    torch = here.torch if record.torch else None
    if torch and record.torch:
        if release(torch.version) != release(record.torch):
            yield f"it is for torch {release(record.torch)}, and not for {torch}"
        if torch.rocm == "":
            yield f"it needs torch for ROCm, which {torch} is not"
    # The runtime's file name has the major version, and torch brings a runtime of its own.
    major = record.rocm.partition(".")[0]
    if torch and torch.rocm:
        if torch.rocm.partition(".")[0] != major:
            yield f"it is for ROCm {record.rocm}, but {torch} is for ROCm {torch.rocm}"
    elif not record.torch and here.rocm and str(here.rocm.version[0]) != major:
        yield f"it is for ROCm {record.rocm}, but {here.rocm.root} has {here.rocm.name}"


def runs_on(target: str, gpu: str) -> bool:
    """A feature such as `xnack+` matters only if both sides name it."""
    (processor, *wanted), (actual, *given) = target.split(":"), gpu.split(":")
    if any(one != other and one[:-1] == other[:-1] for one in wanted for other in given):
        return False
    return processor == actual or targets.spans(processor, actual)
