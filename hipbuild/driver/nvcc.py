"""nvcc: everything that hipbuild compiles goes through `main`."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from hipbuild import cache, files, journal, process
from hipbuild.compiler import device_link, link, objects
from hipbuild.compiler.kept import Made
from hipbuild.compiler.plan import Plan, make_plan
from hipbuild.driver import cmake, dry_run, peers, queries, tally
from hipbuild.errors import HipBuildError, ToolFailed, say
from hipbuild.nvcc.parse import parse, with_variables
from hipbuild.nvcc.request import MODULES, Request, SourceFile
from hipbuild.shadow import depfile
from hipbuild.shadow.closure import missing_source
from hipbuild.toolkit import build_trees
from hipbuild.toolkit.standin import Toolkit

_PER_SOURCE = {"compile": objects.compile_object, "device-code": objects.compile_module}


def main(toolkit: Toolkit, arguments: Sequence[str]) -> int:
    is_dry = bool({"-dryrun", "--dryrun"} & set(arguments))
    if (is_dry or {"-v", "--verbose"} & set(arguments)) and "--" not in arguments:
        # Before anything can fail: builds ask for this with the name of a file that is not there.
        cmake.describe_layout(toolkit, for_shell=is_dry)
    request = read(arguments)
    if request.query:
        print(queries.answer(toolkit, request.query))
        return 0
    if question := queries.for_host_compiler(request):
        _call(request, question)
        return 0
    streams = [s.path for s in request.sources if s.path == "-" or _is_stream(s.path)]
    if request.dry_run and not request.only and not all(map(_is_file, request.sources)):
        dry_run.describe_unread(toolkit, arguments)
    elif streams:
        with tempfile.TemporaryDirectory(prefix="hipbuild-") as folder:
            act(toolkit, _with_copies(request, streams, folder), arguments)
    else:
        act(toolkit, request, arguments)
    return 0


def read(arguments: Sequence[str]) -> Request:
    request = parse(with_variables(arguments))
    # FindCUDA defines this for an nvcc of long ago, and ROCm's headers must not see it.
    return request._replace(macros=tuple(m for m in request.macros if m != "-D__CUDACC__"))


def _is_file(source: SourceFile) -> bool:
    return os.path.isfile(source.path)


def _is_stream(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _with_copies(request: Request, streams: Sequence[str], folder: str) -> Request:
    """Put files in the place of standard input and its like, which can be read only once."""
    copies = {}
    for path in dict.fromkeys(streams):
        name = "stdin" if path == "-" else os.path.basename(path)
        copies[path] = os.path.join(tempfile.mkdtemp(dir=folder), name)
        with open(os.dup(0) if path == "-" else path, "rb") as stream:
            text = stream.read(files.MAX_SOURCE_SIZE + 1)
        files.check_source_size(len(text), path)
        Path(copies[path]).write_bytes(text)
    return request._replace(
        sources=tuple(s._replace(path=copies.get(s.path, s.path)) for s in request.sources),
        link_items=tuple(copies.get(item, item) for item in request.link_items),
    )


def act(toolkit: Toolkit, request: Request, arguments: Sequence[str]) -> None:
    _check(request)
    toolkit, marks = build_trees.follow(toolkit, request.output)
    if request.only not in ("", "all"):
        _do_step(toolkit, request, marks)
    elif request.dry_run and not request.only:
        dry_run.describe(toolkit, request, arguments, plans(toolkit, request, marks))
    elif cmake.is_probe(request):
        cmake.answer_probe(toolkit, request)
    elif request.mode in ("link", "run", "archive", "device-link"):
        _combine(toolkit, request, marks)
    else:
        with tally.counting(toolkit, request.output):
            _compile_each(toolkit, request, marks)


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
    if request.mode in ("archive", "device-link"):
        # No linker will see these, and what is made without one fails much later.
        for item in request.link_items:
            is_input = item.endswith((".o", ".a", *MODULES)) and item[0] != "-"
            if is_input and not os.path.isfile(item):
                raise HipBuildError(f"the input {item} does not exist", "Build it first.")


def plans(toolkit: Toolkit, request: Request, marks: list[str]) -> list[Plan]:
    """Return the sources, each on its route. A file that records that choice joins `marks`."""
    store = toolkit.store()
    each = [make_plan(toolkit, request, source, store) for source in request.sources]
    each, more = peers.settle(each, request.output)
    marks += more
    if not _is_test(request):
        journal.note("route", *(plan.request.route for plan in each))
    return each


def _do_step(toolkit: Toolkit, request: Request, marks: list[str]) -> None:
    """Run one of the commands that `--dryrun` prints."""
    step, _, path = request.only.partition(":")
    if step == dry_run.DEVICE_LINK:
        pending = device_link.unlinked(request, request.items_with_objects_in(path))
        device_link.link(toolkit, request, pending, f"{path}/{step}.o")
    elif not step.isdigit() or int(step) >= len(request.sources):
        raise HipBuildError(f"--hipbuild-only={request.only} is no step of this command")
    elif request.mode == "compile":
        plan = plans(toolkit, request, marks)[int(step)]
        _write_depfile(plan, path, objects.compile_object(plan, path), marks)
    else:
        _compile_for_combining(plans(toolkit, request, marks)[int(step)], int(step), path, marks)


@contextmanager
def _noted(plan: Plan, output: str) -> Iterator[None]:
    noting = journal.compiling(plan.source.path, output)
    try:
        with nullcontext() if _is_test(plan.request) else noting:
            yield
    except ToolFailed as error:
        # In a build's log, nothing else may show where one command's errors end.
        say(f"hipbuild: {error.cause}")
        raise


def _is_test(request: Request) -> bool:
    """Whether CMake or Meson is only trying the compiler."""
    return any(sign in request.output for sign in (build_trees.TRY_COMPILE, "meson-private/"))


def _compile_for_combining(plan: Plan, index: int, path: str, marks: Sequence[str]) -> None:
    with _noted(plan, path):
        made = objects.compile_object(plan, path, f"object {index}")
    _write_depfile(plan, plan.request.combined_output, made, marks)


def _compile_each(toolkit: Toolkit, request: Request, marks: list[str]) -> None:
    rules = b""
    for plan in plans(toolkit, request, marks):
        source = plan.source
        if request.mode == "dependencies":
            target = request._replace(output="").output_for(source, ".o")
            rules += _rule(plan, target, objects.list_dependencies(plan), marks)
            continue
        if request.mode == "preprocess":
            output = request.output and request.placed(request.output)
            read = objects.preprocess(plan, output)
        else:
            output = request.output_for(source, request.module or ".o")
            with _noted(plan, output):
                read = _PER_SOURCE[request.mode](plan, output)
        _write_depfile(plan, output or request.output_for(source, ".o"), read, marks)
    if request.mode == "dependencies":
        if destination := request.depfile or request.output:
            Path(destination).write_bytes(rules)
        else:
            sys.stdout.buffer.write(rules)


def _combine(toolkit: Toolkit, request: Request, marks: list[str]) -> None:
    """Compile the sources, and make one program, library or device object of all the inputs."""
    output = request.combined_output
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as scratch:
        for index, plan in enumerate(plans(toolkit, request, marks)):
            _compile_for_combining(plan, index, plan.source.object_in(scratch, index), marks)
        items = request.items_with_objects_in(scratch)
        if request.mode == "archive":
            Path(output).unlink(missing_ok=True)
            _call(request, link.archive_command(request, items, output))
        elif request.mode == "device-link" and request.module:
            device_link.link_module(toolkit, request, items, output)
        elif request.mode == "device-link":
            _link_device_code(toolkit, request, items, output)
        else:
            if not request.no_device_link and (pending := device_link.unlinked(request, items)):
                items.insert(0, f"{scratch}/device-link.o")
                device_link.link(toolkit, request, pending, items[0])
            command = link.command(toolkit, request, items, output)
            link.refuse_unavailable(toolkit, command, scratch)
            _call(request, command)
    if request.mode == "run":
        _call(request, [os.path.abspath(output), *request.run_arguments])


def _link_device_code(toolkit: Toolkit, request: Request, items: list[str], output: str) -> None:
    inputs = device_link.inputs(toolkit, request, items) if request.record else None
    record = device_link.link(toolkit, request, device_link.unlinked(request, items), output)
    if inputs:
        cache.write_record(Path(request.record), tuple(record.plus(inputs)))


def _call(request: Request, command: Sequence[str]) -> None:
    if request.verbose:
        say(f"+ {shlex.join(command)}")
    process.call(command)


def _write_depfile(plan: Plan, output: str, read: Made, marks: Sequence[str]) -> None:
    if plan.request.dependencies:
        path = plan.request.depfile or os.path.splitext(output)[0] + ".d"
        Path(path).write_bytes(_rule(plan, output, read, marks))


def _rule(plan: Plan, target: str, read: Made, marks: Sequence[str]) -> bytes:
    """`marks` are the files that change when the target or the compiler does."""
    request = plan.request
    if request.dependencies == "own":
        paths = [path for path in read.own if not path.startswith("/usr/include/")]
    else:
        paths = [*read.own, *map(os.path.abspath, read.headers)]
    target = request.depfile_target or depfile.escape(target)
    return depfile.render(target, [*paths, *marks], request.phony_targets)
