"""The steps of `hipbuild pip install` and `hipbuild pip wheel`."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from hipbuild import codeobjects, journal, settings
from hipbuild.build import wheel_record
from hipbuild.errors import HipBuildError, diagnostic, say
from hipbuild.pip import failure, fit, installers, internals, isolation, verdict, wheels
from hipbuild.pip.internals import Package, Pip
from hipbuild.pip.mirror import Mirror
from hipbuild.pip.output import Backend, BackendFailed
from hipbuild.pip.progress import Display, Progress
from hipbuild.run import Build, building
from hipbuild.toolkit import build_trees, libraries


class Switches(NamedTuple):
    allow_no_gpu_code: bool
    allow_mismatch: bool
    local_version: bool


def main(
    action: str, words: Sequence[str], given: Mapping[str, object], switches: Switches
) -> None:
    """`given` holds the settings that were given as arguments."""
    settings.load(given)  # A bad value is reported before anything is downloaded.
    if not words:
        raise HipBuildError("no package is named", f"For example: hipbuild pip {action} .")
    # Several setup.py files drop any source with "hip" in its path, so this name has none.
    with tempfile.TemporaryDirectory(prefix="pip-work-", ignore_cleanup_errors=True) as work:
        flow = _Flow(action, Path(work).resolve(), given, switches)
        internals.run(action, words, flow.build_all, flow.review)


class _Flow:
    def __init__(
        self, action: str, work: Path, given: Mapping[str, object], switches: Switches
    ) -> None:
        self._action = action
        self._work = work
        self._given = given
        self._switches = switches
        self._made: set[Path] = set()
        self._needs_no_gpu: set[str] = set()

    def build_all(self, pip: Pip) -> None:
        """Build and check each package, installing nothing."""
        for package in pip.packages():
            if wheel := self._wheel(pip, package):
                pip.substitute(package, wheel)

    def review(self, pip: Pip) -> None:
        """Look at what pip has chosen, before it changes anything."""
        chosen = list(pip.chosen())
        recorded = {name: wheel for name, _, wheel in chosen if wheel and wheel_record.is_in(wheel)}
        if self._action == "install":
            torches = (fit.incoming_torch(c.version, c.wheel) for c in chosen if c.name == "torch")
            incoming = next(torches, None)
            for wheel in recorded.values():
                if wheel not in self._made:
                    torch = incoming or fit.installed_torch()
                    self._admit(wheel, fit.machine(settings.load(self._given), torch))
                elif incoming:  # It is for what was asked, but its torch is being replaced.
                    self._admit(wheel, fit.Machine(torch=incoming))
        self._report_others(pip, set(recorded))

    def _admit(self, wheel: Path, here: fit.Machine) -> None:
        try:
            fit.check(wheel, here)
        except HipBuildError as error:
            if not self._switches.allow_mismatch:
                remedy = "Nothing was installed. To install it regardless, add --allow-mismatch."
                error.remedy += f"\n{remedy}"
                raise
            say(diagnostic(error.place, "warning", error.cause))

    def _report_others(self, pip: Pip, recorded: set[str]) -> None:
        """Say what pip is about to take without our having built it."""
        published = []
        for name, is_asked_for, source in pip.others(self._new_folder()):
            if source and (cuda := verdict.cuda_sources(source)):
                example = os.path.relpath(cuda[0], source)
                cause = f"{name} has CUDA sources such as {example}, but is not built for AMD GPUs"
                remedy = "It is only a dependency. To have it built, name it too."
                say(diagnostic("", "warning", cause, remedy))
            elif is_asked_for and not source and name not in self._needs_no_gpu | recorded:
                published.append(name)
        if published:
            names = ", ".join(sorted(published))
            say(f"hipbuild: not built for AMD GPUs, since pip finds only wheels: {names}")

    def _wheel(self, pip: Pip, package: Package) -> Path | None:
        work = self._new_folder()
        local = pip.local_folder(package)
        project = local or pip.fetch(package, work / "source")
        if not project:
            if package.is_listed:
                return None
            if (ready := pip.fetch_wheel(package)) and wheel_record.is_in(ready):
                return ready
            raise HipBuildError(
                f"pip cannot get the source of {package.shown}",
                "hipbuild needs an sdist, a repository, a folder or a wheel that it has built;\n"
                "other wheels are no use.",
            )
        if not any((project / name).is_file() for name in ("pyproject.toml", "setup.py")):
            raise HipBuildError(f"{local or package.shown} has neither pyproject.toml nor setup.py")
        cuda = verdict.cuda_sources(project)
        # A requirements file lists ordinary packages too, which nobody wants compiled.
        if package.is_listed and not local and not cuda:
            self._needs_no_gpu.add(package.name)
            return None
        chosen = isolation.with_backend(settings.load(self._given, project), project)
        with building(chosen, always_report=True, repeat_messages=not pip.is_verbose) as build:
            say(f"hipbuild: building {package.shown} from source")
            job, notes, record = _Job(pip, package, project, build), journal.Notes(), None
            wheel, mirror = self._in_mirror(job, work) if local else (job.run(work), None)
            if build.toolkit:
                # A build may work out the path of sources that lie outside its folder.
                cuda = cuda or (mirror.seen(".cu") if mirror else [])
                survey = codeobjects.survey(wheel)
                self._check(wheel, survey, cuda, project, build.toolkit.settings.arch)
                sees_torch = isolation.uses_torch(project) or not pip.isolates
                record = wheel_record.describe(
                    [survey], build.toolkit.rocm, notes.read(), sees_torch
                )
            if package.is_editable and self._action == "install":
                if build.toolkit:
                    build_trees.retarget(build.toolkit, [str(project)])
                checked = wheel
                wheel, mirror = job.run(self._new_folder(), editable=True), None
                verdict.check_in_place(project, checked)
            label = record.local_version() if record and self._switches.local_version else ""
            root = mirror.root if mirror else None
            wheel = wheels.finish(wheel, build.toolkit, root, record, label)
        self._made.add(wheel)
        return wheel

    def _in_mirror(self, job: _Job, work: Path) -> tuple[Path, Mirror]:
        """Build a folder, and again without any library of its own that the build took as it was.

        Only the second build shows whether that was a leftover, or is meant to be made beforehand.
        """
        mirror = Mirror(job.project, work / "mirror")
        wheel = job.run(work, mirror)
        if reused := mirror.reused():
            work = self._new_folder()
            clean = Mirror(job.project, work / "mirror", without=reused)
            with suppress(HipBuildError):
                rebuilt = job.run(work, clean, is_trial=True)
                if any(map(clean.has, reused)) and wheels.members(rebuilt) >= wheels.members(wheel):
                    return rebuilt, clean
        return wheel, mirror

    def _check(
        self,
        wheel: Path,
        survey: codeobjects.Survey,
        cuda: Sequence[Path],
        project: Path,
        targets: Sequence[str],
    ) -> None:
        expected = verdict.expectation([] if self._switches.allow_no_gpu_code else cuda, project)
        if fault := verdict.judge(wheel, survey, expected, targets):
            raise HipBuildError(
                fault,
                f"Nothing was installed. {verdict.ADVICE}\n"
                "To accept it as it is, add --allow-no-gpu-code.",
            )

    def _new_folder(self) -> Path:
        folder = self._work / str(len(os.listdir(self._work)))
        folder.mkdir()
        return folder


class _Job:
    def __init__(self, pip: Pip, package: Package, project: Path, build: Build) -> None:
        self._pip = pip
        self._package = package
        self.project = project
        self._build = build

    def run(
        self,
        work: Path,
        mirror: Mirror | None = None,
        *,
        editable: bool = False,
        is_trial: bool = False,
    ) -> Path:
        pip, build = self._pip, self._build
        project = mirror.project if mirror else self.project
        uses_torch = isolation.uses_torch(self.project)
        variables = installers.environment(build) | {"TMPDIR": str(work)}
        if build.toolkit and (self.project / "meson.build").is_file():
            variables["LIBRARY_PATH"] = libraries.without_placeholders(variables["LIBRARY_PATH"])
        if uses_torch:
            variables |= isolation.header_path(build, [self.project])
        if mirror and build.toolkit:
            variables |= _naming_originals(mirror, work, variables)
        if uses_torch and pip.isolates:
            installer = installers.Pip(pip.index_options())
            quiet = Backend(mirror, is_verbose=False, is_silent=True)
            variables = isolation.provide(variables, [project], work, installer, quiet)
        backend = Backend(mirror, pip.is_verbose, is_silent=is_trial, display=self._display())
        try:
            # pip derives a build's environment from its own.
            with mock.patch.dict(os.environ, variables):
                return pip.build(
                    self._package,
                    project,
                    work / "wheel",
                    backend,
                    isolated=not uses_torch,
                    editable=editable,
                )
        except BackendFailed as failed:
            cause = f"{self._package.shown} does not build"
            advice = mirror.advice() if mirror else ""
            raise failure.explained(cause, failed.output, advice) from None

    def _display(self) -> Display | None:
        if self._pip.is_verbose or self._pip.is_quiet:
            return None
        name = self._package.name or os.path.basename(self._package.shown.rstrip("/"))
        return Display(Progress(name, self.project), may_rewrite=self._pip.has_progress_bars)


def _naming_originals(mirror: Mirror, work: Path, variables: Mapping[str, str]) -> dict[str, str]:
    """Give the host compiler's `__FILE__` the original's path, as the stand-in nvcc does."""
    if "=" in mirror.root:
        return {}
    flag = shlex.quote(f"-ffile-prefix-map={mirror.root}=")
    # CFLAGS would replace setuptools' own, and CMake does not read CPPFLAGS.
    launcher = work / "launcher"
    launcher.write_text(f'exec "$@" {flag}\n')
    added = {"CPPFLAGS": f"{variables.get('CPPFLAGS', '')} {flag}".strip()}
    for name in ("CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER"):
        added[name] = ";".join(filter(None, ["/bin/sh", str(launcher), variables.get(name)]))
    return added
