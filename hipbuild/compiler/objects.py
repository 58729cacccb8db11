"""Compiling one source file: an object and its dependencies out."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from hipbuild import cache, files, journal, process
from hipbuild.compiler import attempts, flags, kept, notices, passes
from hipbuild.compiler.attempts import Attempt
from hipbuild.compiler.kept import Made
from hipbuild.compiler.passes import Workspace
from hipbuild.compiler.unit import Unit
from hipbuild.errors import HipBuildError
from hipbuild.record import facts
from hipbuild.record.facts import Present, Record
from hipbuild.shadow import overlay

_ID_SYMBOL = "__hip_cuid_"


def compile_object(unit: Unit, output: str, name: str = "") -> Made:
    """Make an object. `name` tells it from others of the same source, if `output` is temporary."""
    notices.report(unit)
    request = unit.request
    # Relocatable code is linked by its id, so like files in two folders must not share one.
    folder = unit.portable_output(os.getcwd()) if request.relocatable else ""
    key = files.digest(unit.digest(), unit.portable_output(name or output), folder)
    action = ["-c", *([f"-cuid={key}"] if unit.in_hip_mode else ()), *unit.agreement()]
    launcher = _launcher(unit)
    has_ccache = bool(launcher) and os.path.basename(launcher[0]) == "ccache"
    may_keep = has_ccache and not output.startswith("/dev/")
    is_observed = may_keep or bool(request.record)

    def make() -> Made:
        attempt = attempts.run(unit, action, output, work)
        if unit.in_hip_mode and os.path.isfile(output):
            _finish(attempt.unit, output)
        return _described(attempt, output, work) if is_observed else _listed(attempt)

    with passes.workspace(unit.toolkit, request.verbose, is_observed) as work:
        work.launcher = () if has_ccache else launcher
        if may_keep:
            made, is_cached = kept.obtain(launcher[0], unit, key, Path(output), work.scratch, make)
        else:
            made, is_cached = make(), False
    journal.record("cached" if is_cached else "compiled")
    if request.record:
        cache.write_record(Path(request.record), tuple(made.record))
    return made


def compile_device_code(unit: Unit, output: str) -> Made:
    """Make a code object that the module API can load."""
    notices.report(unit)
    with passes.workspace(unit.toolkit, unit.request.verbose) as work:
        return _listed(attempts.run(unit, ["-c", "--cuda-device-only"], output, work))


def list_dependencies(unit: Unit) -> Made:
    with passes.workspace(unit.toolkit, unit.request.verbose) as work:
        return _listed(attempts.run(unit, ["-E"], str(work.scratch / "unused"), work))


def preprocess(unit: Unit, output: str) -> Made:
    """Preprocess as nvcc does, which for a .cu file is the view of the device."""
    view = ["--cuda-device-only"] if unit.source.has_device_code else []
    with passes.workspace(unit.toolkit, unit.request.verbose) as work:
        text = work.scratch / "preprocessed"
        attempt = attempts.run(unit, ["-E", *view], str(text), work)
        with text.open("rb") as result, open(output or os.dup(1), "wb") as destination:
            shutil.copyfileobj(result, destination)
    return _listed(attempt)


def preprocessed_passes(unit: Unit, work: Workspace) -> dict[str, bytes | None]:
    """Return what each pass reads, with the macros that it defines; None for one that fails."""
    known = len(unit.closure.changed())
    texts: dict[str, bytes | None] = {}
    shadow = overlay.write(unit.closure, work.scratch) if unit.is_translated else []
    command = [*unit.command(), *shadow, "-c", "-o", str(work.scratch / "unused")]
    text, listing = work.scratch / "text", work.scratch / "headers"
    for step in (step for step in work.plan(command, unit.in_hip_mode) if step.name):
        has_failed = work.run([step.doing(["-E", "-dD"], text).listing_headers(listing)]).status
        texts[step.name] = None if has_failed else text.read_bytes()
        if not has_failed:
            unit.closure.add_missed(attempts.outside_cache(unit, unit.closure.listed_in(listing)))
    return texts if len(unit.closure.changed()) == known else preprocessed_passes(unit, work)


def _finish(unit: Unit, output: str) -> None:
    if flags.uses_openmp(unit.request):
        from hipbuild.compiler import openmp

        openmp.complete(unit.toolkit, unit.request, output, [*unit.closure.files])
    # Copies of a file in two folders are one object to the cache, and must still link together.
    if not unit.request.relocatable and _ID_SYMBOL.encode() in Path(output).read_bytes():
        hide = f"--localize-symbol={_ID_SYMBOL}*"
        process.call(["objcopy", "--wildcard", hide, os.path.abspath(output)])


def _listed(attempt: Attempt) -> Made:
    unit = attempt.unit
    own = list(dict.fromkeys([unit.source.path, *unit.closure.files]))
    known = set(map(os.path.abspath, own))
    headers = (
        os.path.realpath(path) if "/../" in path and os.path.isabs(path) else path
        for path in attempt.read
        if os.path.abspath(path) not in known
    )
    return Made(own, list(dict.fromkeys(headers)), Record(gap="it was not observed"))


def _described(attempt: Attempt, output: str, work: Workspace) -> Made:
    unit, header, seen = attempt.unit, attempt.header, work.seen()
    present = Present(unit.toolkit.cache)
    record = seen.record([output, *([str(header.folder.parent)] if header else ())])
    record = unit.with_own_files(record.plus(header.record(present)) if header else record)
    if not seen.has_read_any([unit.source.path, f"{work.scratch}/overlay.json"]):
        record = Record(gap=record.gap or "the compiler ran out of sight, as in a server")
    if os.path.isfile(output) and os.getcwdb() in Path(output).read_bytes():
        record = record.plus(present.of([facts.FOLDER]))
    others = [path for path in seen.written() if path != os.path.abspath(output)]
    return _listed(attempt)._replace(record=record, objection=_objection(unit, others))


def _objection(unit: Unit, other_outputs: Sequence[str]) -> str:
    if other_outputs:
        return f"the compiler also writes {other_outputs[0]}"
    return "remarks are asked for" if any(o.startswith("-Rpass") for o in unit.options) else ""


def _launcher(unit: Unit) -> list[str]:
    setting = unit.toolkit.settings.launcher
    if setting == "none":
        return []
    name, *arguments = shlex.split("ccache" if setting == "auto" else setting)
    if program := shutil.which(name):
        return [os.path.abspath(program), *arguments]
    if setting == "auto":
        return []
    raise HipBuildError(
        f"the launcher {name} was not found", "Install it, or set HIPBUILD_LAUNCHER=none."
    )
