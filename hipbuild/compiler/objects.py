"""Compiling one source file: an object and its dependencies out."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from hipbuild import files, journal, process
from hipbuild.compiler import device_code, flags, host_clang, notices, openmp, passes, pch
from hipbuild.compiler.unit import Unit
from hipbuild.errors import HipBuildError, diagnostic
from hipbuild.shadow import depfile, overlay

# Options that make the compiler read or write files which a cached object would not account for.
_UNCACHEABLE = re.compile(r"--coverage|-f(profile|test-coverage|plugin|time-trace)|-gsplit|-Rpass")
_WITHOUT_PORT = diagnostic(
    "",
    "error",
    "this file does not compile with its CUDA branches, which were taken in place of its port",
    "To build the port, check its warps, and set HIPBUILD_WARP=native and HIPBUILD_ROUTE=port.",
)
_PCH_REJECTED = re.compile(r"(precompiled header|PCH|AST) file|precompiled file")


def compile_object(unit: Unit, output: str, name: str = "") -> list[str]:
    """Make an object, and return all the files that it depends on.

    `name` tells it from other objects made from the same source, if `output` is temporary.
    """
    notices.report(unit)
    key = files.digest(unit.digest(), unit.portable_output(name or output))
    # Each object in a program needs its own id, and clang's choice depends on the folder.
    action = ["-c", f"-cuid={key}"] if unit.in_hip_mode else ["-c"]
    action += unit.agreement()
    launcher = _launcher(unit)
    headers: list[str] = []

    def build(launcher: Sequence[str] = ()) -> list[str] | None:
        known = len(unit.closure.files)
        headers[:] = _run(unit, action, output, scratch, launcher)
        journal.record("compiled")
        complete = len(unit.closure.files) == known and unit.closure.store.is_current()
        return headers if complete else None

    with _scratch() as scratch:
        if not launcher or os.path.basename(launcher[0]) != "ccache":
            build(launcher)
        elif not _is_cacheable(unit, output):
            build()
        else:
            from hipbuild.compiler import ccache

            if (cached := ccache.fetch(launcher[0], key, Path(output), scratch, build)) is not None:
                headers = cached
                journal.record("cached")
    return [*_own_files(unit), *headers]


def compile_device_code(unit: Unit, output: str) -> list[str]:
    """Make a code object that the module API can load."""
    notices.report(unit)
    with _scratch() as scratch:
        headers = _run(unit, ["-c", "--cuda-device-only"], output, scratch)
    return [*_own_files(unit), *headers]


def list_dependencies(unit: Unit) -> list[str]:
    with _scratch() as scratch:
        headers = _run(unit, ["-E"], str(scratch / "unused"), scratch)
    return [*_own_files(unit), *headers]


def preprocess(unit: Unit, output: str) -> list[str]:
    """Preprocess as nvcc does, which for a .cu file is the view of the device."""
    view = ["--cuda-device-only"] if unit.source.has_device_code else []
    with _scratch() as scratch:
        text = scratch / "preprocessed"
        headers = _run(unit, ["-E", *view], str(text), scratch)
        with text.open("rb") as result, open(output or os.dup(1), "wb") as destination:
            shutil.copyfileobj(result, destination)
    return [*_own_files(unit), *headers]


def preprocessed_passes(unit: Unit) -> dict[str, bytes | None]:
    """Return what each pass reads, with the macros that it defines; None for one that fails."""
    known = len(unit.closure.files)
    texts: dict[str, bytes | None] = {}
    with _scratch() as scratch:
        shadow = overlay.write(unit.closure, scratch) if unit.is_translated else []
        command = [*unit.command(), *shadow, "-c", "-o", str(scratch / "unused")]
        text, listing = scratch / "text", scratch / "headers"
        for step in (step for step in passes.plan(command, unit.in_hip_mode, scratch) if step.name):
            step = step.doing(["-E", "-dD"], text).listing_headers(listing)
            has_failed = passes.run(unit.toolkit, [step], unit.request.verbose).status
            texts[step.name] = None if has_failed else text.read_bytes()
            if not has_failed:
                unit.closure.add_missed(_outside_cache(unit, depfile.read(listing)))
    return texts if len(unit.closure.files) == known else preprocessed_passes(unit)


def _run(
    unit: Unit, action: Sequence[str], output: str, scratch: Path, launcher: Sequence[str] = ()
) -> list[str]:
    """Run the compiler until it has seen only translated files; return the system headers read."""
    may_precompile = "-c" in action and not launcher
    while True:
        shadow = overlay.write(unit.closure, scratch) if unit.is_translated else []
        header = pch.obtain(unit, shadow, scratch) if may_precompile else None
        prelude = [header.header] if header and not unit.in_hip_mode else None
        command = [*unit.command(prelude=prelude), *shadow, *action, "-o", output]
        if "-E" in action and unit.in_hip_mode:
            # clang will not write the text of several passes to one file.
            command[command.index("-E")] = "-c"
        steps = passes.plan(command, unit.in_hip_mode, scratch)
        if "-E" in action and unit.in_hip_mode:
            steps = _preprocessing(steps, Path(output))
        lists = {step.name: scratch / f"{step.name}.d" for step in steps if step.name}
        steps = [step.listing_headers(lists[step.name]) if step.name else step for step in steps]
        if header:
            steps = [header.applied_to(step) for step in steps]
        if "-c" in action and unit.source.language == "cu":
            script = partial(device_code.compile_source, unit.toolkit, unit.request)
            steps = [
                s._replace(script=script) if s.name not in ("", passes.HOST) else s for s in steps
            ]
        outcome = passes.run(unit.toolkit, steps, unit.request.verbose, launcher=launcher)

        if header and _blames_precompiled_header(outcome):
            may_precompile = False
            continue
        if unit.by_host_clang and (outcome.status or host_clang.has_parallel_regions(output)):
            return _run(unit.with_named_compiler(), action, output, scratch, launcher)
        read = [path for file in lists.values() if file.exists() for path in depfile.read(file)]
        read = _outside_cache(unit, [*read, *(header.inputs if header else ())])
        known = len(unit.closure.changed())
        unit.closure.add_missed(read)
        if unit.is_translated and len(unit.closure.changed()) > known:
            continue
        if unit.is_translated and outcome.status:
            from hipbuild.compiler import repairs

            if repairs.attempt(unit.closure, outcome.messages):
                continue
        if outcome.status and unit.request.route == "back":
            outcome = outcome._replace(messages=outcome.messages + _WITHOUT_PORT)
        outcome.report(unit.source.path)
        if "-c" in action:
            _keep_empty_device_code(steps[-1], output)
            if unit.in_hip_mode and flags.uses_openmp(unit.request):
                openmp.complete(unit.toolkit, unit.request, output, _own_files(unit))
        own = {os.path.abspath(path) for path in unit.closure.files}
        return [path for path in dict.fromkeys(map(_absolute, read)) if path not in own]


def _keep_empty_device_code(host: passes.Step, output: str) -> None:
    """Embed the code object of a file with no kernels, as nvcc does and clang does not.

    It is what shows that a package which only calls GPU libraries was built for the target.
    """
    if "-fcuda-include-gpubinary" in host.command and os.path.isfile(output):
        bundle = host.command[host.command.index("-fcuda-include-gpubinary") + 1]
        if b".hip_fatbin\0" not in Path(output).read_bytes():
            section = [
                f"--add-section=.hipbuild={bundle}",
                "--set-section-flags=.hipbuild=alloc,readonly",
            ]
            process.call(["objcopy", *section, os.path.abspath(output)])


def _blames_precompiled_header(outcome: passes.Outcome) -> bool:
    has_crashed = outcome.status not in (0, 1)
    return has_crashed or bool(outcome.status and _PCH_REJECTED.search(outcome.messages))


def _preprocessing(steps: list[passes.Step], output: Path) -> list[passes.Step]:
    """Keep one pass of each kind, in place of a bundle of the text for every target."""
    sides = {step.name == passes.HOST: step for step in reversed(steps) if step.name}
    return [step.doing(["-E"], output) for step in sides.values()]


def _outside_cache(unit: Unit, paths: Sequence[str]) -> list[str]:
    """Leave out the toolkit's own files, which its digest stands for, but not its links to ROCm."""
    ours = (f"{unit.toolkit.root}/", f"{unit.toolkit.cache.root}/")
    real = tuple(os.path.realpath(folder) + "/" for folder in ours)
    followed = (os.path.realpath(path) if path.startswith(ours) else path for path in paths)
    return [path for path in dict.fromkeys(followed) if not path.startswith(real)]


def _absolute(path: str) -> str:
    return (
        os.path.realpath(path) if "/../" in path and os.path.isabs(path) else os.path.abspath(path)
    )


def _own_files(unit: Unit) -> list[str]:
    return list(dict.fromkeys([unit.source.path, *unit.closure.files]))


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


def _is_cacheable(unit: Unit, output: str) -> bool:
    return not (
        output.startswith("/dev/")
        or any(map(_UNCACHEABLE.match, unit.options))
        or any(file.reads_the_clock for file in unit.closure.files.values())
    )


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as folder:
        yield Path(folder)
