"""Putting the record of a build into the wheel that setuptools makes of it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hipbuild import codeobjects
from hipbuild.build import wheel_record
from hipbuild.rocm.installation import Installation


def add_record(
    bdist_wheel: Any, modules: Sequence[str], rocm: Installation, notes: Sequence[Sequence[str]]
) -> None:
    """Change the running command, since its class is the project's to choose."""
    surveys = [codeobjects.survey(path) for path in map(Path, modules) if path.is_file()]
    if not (record := wheel_record.describe(surveys, rocm, notes)):
        return
    write_wheelfile = bdist_wheel.write_wheelfile

    # This is the one step that is given the finished .dist-info folder, before RECORD is written.
    def write_both(folder: str, *arguments: Any, **options: Any) -> None:
        write_wheelfile(folder, *arguments, **options)
        Path(folder, wheel_record.NAME).write_bytes(record.encoded())

    bdist_wheel.write_wheelfile = write_both
