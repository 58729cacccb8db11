"""`hipbuild hipify`."""

from __future__ import annotations

import argparse
import difflib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from hipbuild import files, settings, sources, translators
from hipbuild.analysis.widths import Says
from hipbuild.errors import HipBuildError, diagnostic, say
from hipbuild.shadow.closure import is_excluded, missing_source
from hipbuild.translate.engine import Translation

_WARP_REMEDY = (
    "Plain hipcc gives it 64 lanes on CDNA GPUs. Port it, or build the original with hipbuild."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="write the files here")
    parser.add_argument("--diff", action="store_true", help="print the changes as a patch")
    parser.epilog = "With neither option, one file is translated to standard output."


def execute(options: argparse.Namespace) -> int:
    chosen = settings.load()
    inputs = _inputs(options.paths, options.output)
    if not options.output and not options.diff and len(inputs) != 1:
        raise HipBuildError(
            f"there are {len(inputs)} files to translate, and standard output holds one",
            "Add -o DIR to write them to a folder, or --diff to see the changes.",
        )
    translator = translators.for_export(chosen)
    for name, path in inputs.items():
        files.check_source_size(path.stat().st_size, str(path))
        original = text = path.read_bytes()
        if not is_excluded(str(path), chosen.exclude):
            translation = translator.translate(original, str(path))
            text = translation.text
            _warn(path, translation)
        if options.output:
            files.write(options.output / name, text)
        if options.diff:
            sys.stdout.buffer.writelines(_diff(path, original, text))
        elif not options.output:
            sys.stdout.buffer.write(text)
    return 0


def _inputs(paths: list[Path], output: Path | None) -> dict[Path, Path]:
    """Map each file's name under the output folder to its path."""
    for path in paths:
        if not path.exists():
            raise missing_source(str(path))
    folders = (path if path.is_dir() else path.parent for path in paths)
    root = os.path.commonpath([os.path.abspath(folder) for folder in folders])
    inputs = {
        Path(os.path.relpath(file, root)): file
        for path in paths
        for file in (sources.walk(path) if path.is_dir() else [path])
    }
    if not output:
        return inputs
    real = output.resolve()
    is_beside = any(real == (path if path.is_dir() else path.parent).resolve() for path in paths)
    # Leave out the results of an earlier run into a folder inside the input.
    if any(path.resolve() in real.parents for path in paths):
        inputs = {name: file for name, file in inputs.items() if real not in file.resolve().parents}
    originals = {file.resolve() for file in inputs.values()}
    if is_beside or any((output / name).resolve() in originals for name in inputs):
        raise HipBuildError(f"-o {output} would overwrite the originals", "Name another folder.")
    return inputs


def _warn(path: Path, translation: Translation) -> None:
    narrow = (f for f in translation.findings if f.subject in (Says.NARROW, Says.USES_WARPS))
    if finding := min(narrow, key=lambda finding: finding.line, default=None):
        place = f"{path}:{finding.line}:{finding.column}"
        say(diagnostic(place, "warning", f"this file has {finding.cause}", _WARP_REMEDY))


def _diff(path: Path, before: bytes, after: bytes) -> Iterator[bytes]:
    name = os.fsencode(path).lstrip(b"/")
    lines = (before.splitlines(keepends=True), after.splitlines(keepends=True))
    for line in difflib.diff_bytes(difflib.unified_diff, *lines, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
