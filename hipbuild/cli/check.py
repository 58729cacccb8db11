"""`hipbuild check`."""

from __future__ import annotations

import argparse
import dataclasses
import fnmatch
import os
import re
import shlex
import tempfile
from pathlib import Path

from hipbuild import settings
from hipbuild.analysis.conditions import from_flags
from hipbuild.check import formats, inputs, project
from hipbuild.errors import HipBuildError, did_you_mean, from_os_error, say
from hipbuild.rocm import targets
from hipbuild.shadow.closure import is_excluded


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a folder, a file or an sdist")
    parser.add_argument(
        "--compile",
        action="store_true",
        help="also run the project's build, or a command that follows --, in a copy and through "
        "the compiler's front end alone",
    )
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="with --compile, show the build's output"
    )
    parser.add_argument("--all", action="store_true", help="in text, list repeated findings too")
    parser.add_argument("--format", choices=formats.FORMATS, default="text", help="default: text")
    parser.add_argument(
        "--fail-on",
        choices=[*formats.SEVERITIES, "never"],
        default="warning",
        help="the mildest finding that gives the exit status 1; default: warning",
    )
    parser.add_argument(
        "--arch", help="the targets to check for; default: the setting arch, or else any AMD GPU"
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="GLOB",
        help="files or folders not to check, relative to PATH; may be repeated",
    )
    for flag, state in (("-D", "defined"), ("-U", "undefined")):
        parser.add_argument(
            flag,
            action="append",
            dest="macros",
            default=[],
            type=flag.__add__,
            metavar="MACRO[=VALUE]" if flag == "-D" else "MACRO",
            help=f"take a macro as {state} in conditions",
        )
    parser.epilog = (
        "The exit status is 0 for a pass, 1 for findings and 2 if PATH cannot be checked."
    )


def execute(options: argparse.Namespace) -> int:
    try:
        if options.build and not options.compile:
            raise HipBuildError("a command is given, but not --compile", "Add that option.")
        files, chosen = _read(options)
        trial = _try_building(options, chosen) if options.compile else (None, [])
        if trial[0]:
            chosen = dataclasses.replace(chosen, arch=trial[0].targets)
        report = project.check(files, chosen, from_flags(options.macros), *trial)
    except (HipBuildError, OSError) as error:
        say(str(from_os_error(error) if isinstance(error, OSError) else error))
        return 2
    is_whole = options.all and options.format == "text"
    print(formats.as_text(report, False) if is_whole else formats.FORMATS[options.format](report))
    if options.fail_on == "never":
        return 0
    failing = formats.SEVERITIES[: formats.SEVERITIES.index(options.fail_on) + 1]
    return int(any(result.severity in failing for result in report.results))


def _try_building(
    options: argparse.Namespace, chosen: settings.Settings
) -> tuple[project.Compiled, list[project.Result]]:
    from hipbuild.check import blockers, trial

    path: Path = options.path
    # Several setup.py files drop any source with "hip" in its path, so this name has none.
    with tempfile.TemporaryDirectory(prefix="pip-work-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        if inputs.is_archive(path):
            top = inputs.unpack(path, folder / "unpacked")
            shown = os.path.relpath(top, folder / "unpacked")
        elif path.is_dir():
            top, shown = path.resolve(), str(path)
        else:
            raise HipBuildError(
                f"--compile needs a project, and {path} is one file",
                f"Try: hipbuild check --compile . -- nvcc -c {shlex.quote(str(path))}",
            )
        arch = chosen.arch or tuple(targets.present()) or (targets.WIDE_EXAMPLE,)
        # The route is left to the build, which knows more than the text shows.
        given = settings.load({"arch": arch}, top)
        outcome = trial.run(top, options.build, given, folder, options.verbose)
        found = blockers.Blockers(outcome, top, shown)
        return found.compiled(arch), found.results()


def _read(options: argparse.Namespace) -> tuple[list[inputs.File], settings.Settings]:
    """Return the files to check, and the settings that a build of them would have."""
    path: Path = options.path
    if not path.exists():
        siblings = map(str, path.parent.iterdir()) if path.parent.is_dir() else ()
        raise HipBuildError(f"{path} does not exist", did_you_mean(str(path), siblings).strip())
    given = {"arch": options.arch}
    if inputs.is_archive(path):
        files = inputs.in_archive(path)
        with tempfile.TemporaryDirectory() as folder:
            top = Path(folder)
            for file in files:
                if file.relative == "pyproject.toml":
                    (top / file.relative).write_bytes(file.read())
            chosen = settings.load(given, top)
    else:
        files, top = inputs.on_disk(path), path if path.is_dir() else path.parent
        chosen = settings.load(given, top)
    if any(map(_knows_amd, files)):
        chosen = chosen.naming_hipbuild()
    globs = [os.path.normpath(glob) + end for glob in options.exclude for end in ("", "/*")]
    files = [
        file
        for file in files
        if not file.relative.endswith((".toml", *inputs.BUILD_FILES))
        and not is_excluded(str(top / file.relative), chosen.exclude)
        and not any(fnmatch.fnmatchcase(file.relative, glob) for glob in globs)
    ]
    if not files:
        raise HipBuildError(
            f"{path} has no CUDA, C, C++ or Python source to check",
            "Name a project's folder, a source file, or an sdist (.tar.gz or .zip).",
        )
    # With no target, the result must not depend on the GPUs of the machine that checks.
    arch = targets.resolve(chosen.arch) if chosen.arch else ()
    return files, dataclasses.replace(chosen, arch=arch)


def _knows_amd(file: inputs.File) -> bool:
    """Whether a file shows that its project takes the port route."""
    if file.relative.endswith((".py", "CMakeLists.txt")):
        return bool(re.search(rb"(?i)(?:import|from|find_package\s*\()\s*hipbuild\b", file.read()))
    return file.relative.endswith(".hip")
