"""The steps of `hipbuild pip install` and `hipbuild pip wheel`."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

from packaging.utils import parse_wheel_filename
from packaging.version import Version

from hipbuild import process, settings, sources
from hipbuild.errors import HipBuildError, ToolFailed, say
from hipbuild.pip import isolation, source, wheels
from hipbuild.pip.arguments import PIP, Arguments, Wanted
from hipbuild.run import Build, building
from hipbuild.toolkit import build_trees

# Options that concern only the making of a wheel.
_FOR_BUILDING = ("--config-settings", "--global-option", "--build-option", "--no-clean")
_INDEX_OPTIONS = "index-url extra-index-url no-index find-links trusted-host proxy cert client-cert"


def main(
    action: str, words: Sequence[str], given: Mapping[str, object], allow_no_gpu_code: bool
) -> None:
    """`given` holds the settings that were given as arguments."""
    settings.load(given)  # A bad value is reported before anything is downloaded.
    flow = _Flow(Arguments(action, words), given, allow_no_gpu_code)
    # Several setup.py files drop any source with "hip" in its path, so this name has none.
    with tempfile.TemporaryDirectory(prefix="pip-work-", ignore_cleanup_errors=True) as work:
        for index, wanted in enumerate(flow.arguments.wanted):
            folder = Path(work, str(index)).resolve()
            folder.mkdir()
            flow.prepare(wanted, folder)
        flow.finish()


class _Flow:
    def __init__(
        self, arguments: Arguments, given: Mapping[str, object], allow_no_gpu_code: bool
    ) -> None:
        self.arguments = arguments
        self._given = given
        self._allow_no_gpu_code = allow_no_gpu_code
        self._wheels: dict[Path, str] = {}
        self._left_to_pip: list[str] = []
        self._editable: dict[str, tuple[Path, Path]] = {}

    def prepare(self, wanted: Wanted, work: Path) -> None:
        """Build and check one package, installing nothing."""
        local = source.local_folder(wanted.text)
        try:
            project = (
                source.copy(local, work)
                if local
                else source.fetch(wanted.text, self.arguments, work)
            )
        except HipBuildError:
            if not wanted.listed:
                raise
            project = None
        cuda_source = next(sources.walk(project, (".cu",)), None) if project else None
        # A requirements file lists ordinary packages too, which nobody wants compiled.
        if not project or (wanted.listed and not cuda_source):
            self._left_to_pip.append(wanted.text)
            return
        wheel = self._build(wanted.text, project, cuda_source, work)
        if wanted.editable and self.arguments.action == "install":
            self._editable[wanted.text] = local or project, work
        else:
            self._wheels[wheel] = source.extras(wanted.text)

    def finish(self) -> None:
        """Let pip finish, outside the build, so that dependencies are what they always are."""
        action = self.arguments.action
        command = [*PIP, action, *self.arguments.words_for(action, without=_FOR_BUILDING)]
        # pip keeps an installed copy of the same version, which may be one for the CPU.
        stale = list(filter(_is_installed, self._wheels)) if action == "install" else []
        if self._wheels or self._left_to_pip:
            paths = [f"{wheel}{extras}" for wheel, extras in self._wheels.items()]
            process.call([*command, *paths, *self._left_to_pip])
        if stale:
            process.call([*command, "--force-reinstall", "--no-deps", *stale])
        for text, (project, work) in self._editable.items():
            words = ["install", *self.arguments.words_for("install"), f"--editable={text}"]
            with building(self._settings(project)) as build:
                if build.toolkit:
                    build_trees.retarget(build.toolkit, [str(project)])
                process.call([*PIP, *words], env=self._environment(build, project, work))

    def _settings(self, project: Path) -> settings.Settings:
        return isolation.with_backend(settings.load(self._given, project), project)

    def _environment(self, build: Build, project: Path, work: Path) -> dict[str, str]:
        projects = [project] if isolation.uses_torch(project) else []
        if projects and not self.arguments.has("--no-build-isolation"):
            wanted = {f"--{name}" for name in _INDEX_OPTIONS.split()}
            index = ["=".join(option) for option in self.arguments.options if option[0] in wanted]
            return isolation.environment(build, projects, work, index)
        variables = build.for_installer([*PIP, *self.arguments.words_for("wheel")])
        return variables | isolation.header_path(build, projects)

    def _build(self, name: str, project: Path, cuda_source: Path | None, work: Path) -> Path:
        chosen = self._settings(project)
        # pip keeps no wheel that it builds from a folder, and reuses none for one.
        options = self.arguments.words_for("wheel", without=["--wheel-dir"])
        command = [*PIP, "wheel", *options, "--no-deps", f"--wheel-dir={work}/wheel", str(project)]
        is_hidden = not self.arguments.has("--verbose")
        with building(chosen, always_report=True, repeat_messages=is_hidden) as build:
            say(f"hipbuild: building {name} from source")
            try:
                environment = self._environment(build, project, work)
                process.call(command, env={**environment, "TMPDIR": str(work)})
            except ToolFailed:
                raise HipBuildError(f"{name} does not build; the cause is above") from None
            (wheel,) = (work / "wheel").iterdir()
            if build.toolkit:
                if cuda_source and not self._allow_no_gpu_code:
                    example = os.path.relpath(cuda_source, project)
                    wheels.check_device_code(wheel, example, build.toolkit)
                wheels.remove_run_paths(wheel, build.toolkit)
        return wheel


def _is_installed(wheel: Path) -> bool:
    name, version, _, _ = parse_wheel_filename(wheel.name)
    return any(Version(found.version) == version for found in metadata.distributions(name=name))
