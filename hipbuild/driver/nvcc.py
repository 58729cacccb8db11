"""nvcc: everything that hipbuild compiles goes through `main`."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from hipbuild import process
from hipbuild.compiler import link, objects
from hipbuild.compiler.unit import Unit
from hipbuild.driver import queries
from hipbuild.errors import HipBuildError, say
from hipbuild.nvcc.parse import parse
from hipbuild.nvcc.request import Request, SourceFile
from hipbuild.shadow import depfile
from hipbuild.shadow.closure import missing_source
from hipbuild.toolkit.standin import Toolkit

_PER_SOURCE = {
    "compile": (objects.compile_object, ".o"),
    "device-code": (objects.compile_device_code, ".fatbin"),
}


def main(toolkit: Toolkit, arguments: Sequence[str]) -> int:
    before, after = (
        os.environ.get(f"NVCC_{end}_FLAGS", "").split() for end in ("PREPEND", "APPEND")
    )
    is_for_host = "--" in arguments
    request = parse(arguments if is_for_host else [*before, *arguments, *after])
    if request.query:
        print(queries.answer(toolkit, request.query))
        return 0
    _check(request)
    if request.dry_run:
        for source in request.sources:
            say(f"#$ {shlex.join(Unit(toolkit, request, source).command())}")
    elif request.mode in ("link", "run", "archive", "device-link"):
        _combine(toolkit, request)
    else:
        _compile_each(toolkit, request)
    return 0


def _check(request: Request) -> None:
    if not request.link_items or (request.mode in _PER_SOURCE and not request.sources):
        # Builds recognise nvcc by these words when they run it bare.
        raise HipBuildError("No input files specified; use option --help for more information")
    if request.mode in _PER_SOURCE and request.output and len(request.sources) > 1:
        raise HipBuildError(
            "-o names one output, but there are several sources to compile",
            "Compile them one at a time, or use -odir.",
        )
    for source in request.sources:
        if not os.path.isfile(source.path):
            raise missing_source(source.path)


def _compile_each(toolkit: Toolkit, request: Request) -> None:
    store = toolkit.store()
    rules = b""
    for source in request.sources:
        unit = Unit(toolkit, request, source, store)
        if request.mode == "dependencies":
            target = request._replace(output="").output_for(source, ".o")
            rules += _rule(unit, target, objects.list_dependencies(unit))
            continue
        if request.mode == "preprocess":
            output = request.output and request.placed(request.output)
            read = objects.preprocess(unit, output)
        else:
            make, suffix = _PER_SOURCE[request.mode]
            output = request.output_for(source, suffix)
            read = make(unit, output)
        _write_depfile(unit, output or request.output_for(source, ".o"), read)
    if request.mode == "dependencies":
        if destination := request.depfile or request.output:
            Path(destination).write_bytes(rules)
        else:
            sys.stdout.buffer.write(rules)


def _combine(toolkit: Toolkit, request: Request) -> None:
    """Compile the sources, and make one program, library or device object of all the inputs."""
    default = {"archive": "a.a", "device-link": "a_dlink.o"}.get(request.mode, "a.out")
    output = request.placed(request.output or default)
    store = toolkit.store()
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as scratch:
        made: dict[str, str] = {}
        for index, source in enumerate(request.sources):
            unit = Unit(toolkit, request, source, store)
            made[source.path] = path = _object_path(scratch, index, source)
            _write_depfile(unit, output, objects.compile_object(unit, path, f"object {index}"))
        items = [made.get(item, item) for item in request.link_items]
        if request.mode == "archive":
            Path(output).unlink(missing_ok=True)
            _call(request, [request.archiver, "qcs", output, *filter(os.path.isfile, items)])
        else:
            _call(request, link.command(toolkit, request, items, output))
    if request.mode == "run":
        _call(request, [os.path.abspath(output), *request.run_arguments])


def _object_path(scratch: str, index: int, source: SourceFile) -> str:
    return f"{scratch}/{Path(source.path).stem}-{index}.o"


def _call(request: Request, command: Sequence[str]) -> None:
    if request.verbose:
        say(f"+ {shlex.join(command)}")
    process.call(command)


def _write_depfile(unit: Unit, output: str, read: Sequence[str]) -> None:
    if unit.request.dependencies:
        path = unit.request.depfile or os.path.splitext(output)[0] + ".d"
        Path(path).write_bytes(_rule(unit, output, read))


def _rule(unit: Unit, target: str, read: Sequence[str]) -> bytes:
    request, toolkit = unit.request, unit.toolkit
    if request.dependencies == "own":
        read = [
            path
            for path in read
            if path in unit.closure.files and not path.startswith("/usr/include/")
        ]
    if toolkit.is_fixed:
        # Its path stays the same when the target or the compiler changes.
        read = [*read, str(toolkit.manifest), toolkit.compiler.clang]
    target = request.depfile_target or depfile.escape(target)
    return depfile.render(target, read, request.phony_targets)
