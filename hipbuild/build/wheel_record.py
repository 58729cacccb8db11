"""The file in a wheel that says what it was built for. docs/stability.md gives its format."""

from __future__ import annotations

import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from hipbuild import __version__, codeobjects
from hipbuild.errors import HipBuildError
from hipbuild.rocm.installation import Installation

NAME = "hipbuild.json"

# Raised when a field is removed or changes its meaning. Every earlier one must still be read.
_FORMAT = 1
_MAX_SIZE = 1024**2
_MEMBER = re.compile(rf"[^/]+\.dist-info/{re.escape(NAME)}")
_TORCH_LIBRARY = re.compile(r"lib(c10|torch)(_\w+)?\.so")
_RELEASE = re.compile(r"[0-9]{1,9}\.[0-9]{1,9}")


class WheelRecord(NamedTuple):
    #: Empty if the wheel only calls GPU libraries.
    targets: Sequence[str]
    rocm: str
    #: None if the stand-in nvcc compiled nothing.
    route: str | None
    torch: str | None

    def encoded(self) -> bytes:
        fields = {"version": _FORMAT, "hipbuild": __version__, **self._asdict()}
        return json.dumps(fields, indent=2).encode() + b"\n"

    def local_version(self) -> str:
        """Return a label such as `rocm7.2.gfx942`, in the normal form of PEP 440."""
        targets = (
            re.sub(r"(:\w+)([+-])", lambda m: m[1] + ("on" if m[2] == "+" else "off"), target)
            for target in self.targets
        )
        torch = [f"torch{release(self.torch)}"] if self.torch else []
        return re.sub(r"[:-]", ".", ".".join([f"rocm{self.rocm}", *targets, *torch]))


def release(version: str) -> str:
    """Return a version's first two numbers."""
    found = _RELEASE.match(version)
    return found[0] if found else version


def describe(
    surveys: Sequence[codeobjects.Survey],
    rocm: Installation,
    notes: Iterable[Sequence[str]],
    sees_torch: bool = True,
) -> WheelRecord | None:
    """Return the record for binaries that were just built, unless they make no use of the GPU.

    `notes` are from the build's journal. `sees_torch` says that it had this process's torch.
    """
    if not any(survey.targets or survey.calls for survey in surveys):
        return None
    routes = {route for kind, *words in notes if kind == "route" for route in words}
    # A port that went back to its CUDA branches has a third name inside the compiler.
    route = "port" if "port" in routes else "cuda" if routes else None
    torch = None
    if sees_torch and any(_TORCH_LIBRARY.match(n) for survey in surveys for n in survey.needs):
        with suppress(metadata.PackageNotFoundError):
            torch = metadata.version("torch")
    targets = sorted({target for survey in surveys for target in survey.targets})
    return WheelRecord(targets, "{}.{}".format(*rocm.version), route, torch)


def is_in(wheel: Path) -> bool:
    """Whether a wheel has a record, readable or not."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(wheel) as archive:
        return any(map(_MEMBER.fullmatch, archive.namelist()))
    return False


def read(wheel: Path) -> WheelRecord | None:
    """Return a wheel's record, if it has one."""
    try:
        with zipfile.ZipFile(wheel) as archive:
            if not (name := next(filter(_MEMBER.fullmatch, archive.namelist()), None)):
                return None
            with archive.open(name) as file:
                return _parse(file.read(_MAX_SIZE), wheel)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        cause = f"this wheel is damaged: {error}"
        raise HipBuildError(cause, "Fetch or build it again.", place=wheel.name) from None


def _parse(data: bytes, wheel: Path) -> WheelRecord:
    def damaged(how: str) -> HipBuildError:
        cause = f"the {NAME} in this wheel is damaged: {how}"
        return HipBuildError(cause, "Fetch or build the wheel again.", place=wheel.name)

    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        raise damaged("it is not JSON") from None
    version = fields.get("version") if isinstance(fields, dict) else None
    if type(version) is not int or version < 1:
        raise damaged("it has no version")
    if version > _FORMAT:
        raise HipBuildError(
            f"the {NAME} in this wheel has format {version}, and this hipbuild reads {_FORMAT}",
            "Upgrade hipbuild.",
            place=wheel.name,
        )
    record = WheelRecord(*map(fields.get, WheelRecord._fields))
    validity = {
        "targets": isinstance(record.targets, list) and all(map(_is_word, record.targets)),
        "rocm": _is_version(record.rocm),
        "route": record.route is None or _is_word(record.route),
        "torch": record.torch is None or _is_version(record.torch),
    }
    if wrong := [name for name, is_valid in validity.items() if not is_valid]:
        raise damaged(f"its field {wrong[0]} is missing or wrong")
    return record


def _is_word(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[!-~]+", value))


def _is_version(value: object) -> bool:
    return _is_word(value) and bool(_RELEASE.match(str(value)))
