"""Making a stand-in toolkit for some settings, and finding it again from its own nvcc."""

from __future__ import annotations

import dataclasses
import json
import os
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from hipbuild import components, files
from hipbuild.cache import Cache
from hipbuild.errors import HipBuildError
from hipbuild.rocm import hipcc, installation, targets
from hipbuild.rocm.backend import MANIFEST
from hipbuild.settings import FIELDS, Rank, Settings, of_running_build, variable
from hipbuild.shadow.store import Store
from hipbuild.toolkit import characters, layout, libraries, version

_PACKAGE = Path(__file__).parent.parent
# The toolkit of the build that is running.
CURRENT = "_HIPBUILD_TOOLKIT"
_AREA = "toolkits"
_MARK = "fingerprint"
_ROCM_LIBRARIES = sorted({one.rocm_library for one in components.ALL if one.rocm_library})


class Toolkit:
    """A toolkit on disk, whole and up to date, with all that was resolved to make it.

    It lives in the cache unless it is given a `folder`. Build trees write its path down, so a new
    hipbuild or ROCm changes it in place.
    """

    def __init__(self, settings: Settings, folder: Path | None = None) -> None:
        self.rocm = installation.require(settings)
        self.cache = Cache.open(settings)
        self.jobs = settings.jobs
        self._ranks = settings.ranks
        self.settings = settings = dataclasses.replace(
            settings,
            backend="rocm",
            arch=targets.resolve(settings.arch),
            rocm_path=str(self.rocm.root),
            cache_dir=str(self.cache.folder),
            # These change no output, so they must not make a new toolkit.
            jobs=Settings.jobs,
            cache_size=Settings.cache_size,
            ranks={},
        )
        self.compiler = hipcc.interrogate(self.rocm, settings.arch, self.cache)
        #: Stands for hipbuild's own code.
        self.version = version.remembered(self.cache)
        #: Stands for everything here that can change an object, and is the same on any machine.
        self.digest = files.digest(
            (self.version, settings.rename, settings.arch, settings.route, settings.warp),
            (settings.cuda_version, settings.compute_capability, settings.thrust),
            (self.rocm.version, self.compiler, os.path.getsize(self.compiler.clang)),
        )
        #: Stands for all that a build tree's objects owe to the toolkit.
        self.fingerprint = files.digest(self.digest, settings.exclude, settings.rocm_path)
        self.is_fixed = folder is not None
        # A copy of hipbuild in pip's temporary environment defers to the one that started pip.
        outer = _current_manifest()
        is_nested = outer.get("version") == self.version
        #: The interpreter for the programs, and the folders that it imports from.
        self.runner = outer["runner"] if is_nested else _own_runner()
        #: Stands for every file in the toolkit.
        self.identity = files.digest(
            (self.digest, vars(settings), self.runner, files.stamp(self.compiler.clang)),
            [self.rocm.library(name) for name in _ROCM_LIBRARIES],
        )
        # The environment can choose hipcc's compiler and flags, and two builds may differ in that.
        name = files.digest(vars(settings), self.runner, self.compiler.clang, self.compiler.flags)
        self.root = folder.absolute() if folder else self.cache.entry(_AREA, name, writes=False)
        characters.check_for_path(self.root, self.is_fixed)
        #: The toolkit whose program was run, which may have other settings.
        self.called = self.root
        self.nvcc = self.root / "bin" / "nvcc"
        self.include = self.root / "include"
        self.lib = self.root / "lib64"
        self.manifest = self.root / MANIFEST
        #: Holds the fingerprint.
        self.mark = self.root / _MARK
        self._ensure()

    @classmethod
    def containing(cls, program: str) -> Toolkit:
        """Return the toolkit of a program in `bin`, changed by what the running build was asked."""
        called = Path(os.path.abspath(program)).parent.parent
        root = called if (called / MANIFEST).exists() else Path(program).resolve().parent.parent
        if not (settings := settings_in(root)):
            raise HipBuildError(
                f"the stand-in toolkit in {root} is damaged or was deleted",
                "Start the build again, which makes a new one.",
            )
        is_fixed = read_json(root / MANIFEST)["fixed"]
        if not is_fixed:
            settings = settings.updated_by(of_running_build())
        jobs = int(os.environ.get(variable("jobs")) or 0)
        toolkit = cls(dataclasses.replace(settings, jobs=jobs), root if is_fixed else None)
        toolkit.called = root
        return toolkit

    @classmethod
    def restore(cls, settings: Settings, root: Path) -> None:
        """Make a toolkit again where a build tree looks for it, if the cache was deleted."""
        if settings_in(root):
            return
        toolkit = cls(settings)
        toolkit.keep()
        if not settings_in(root):
            # Another installation of hipbuild made it, under another name.
            root.parent.mkdir(parents=True, exist_ok=True)
            shutil.copytree(toolkit.root, root, symlinks=True, dirs_exist_ok=True)

    def with_settings(self, settings: Settings) -> Toolkit:
        """Return the toolkit for other settings, which is this one if they are the same."""
        settings = dataclasses.replace(settings, jobs=self.jobs)
        if settings == self.as_given():
            return self
        other = Toolkit(settings)
        other.called = self.called
        return other

    def as_given(self) -> Settings:
        """Return the settings with their ranks, and with those that change no output."""
        limit = self.cache.limit
        return dataclasses.replace(
            self.settings, jobs=self.jobs, cache_size=limit, ranks=self._ranks
        )

    def keep(self) -> None:
        """Spare the toolkit from eviction and cleaning, while its programs can still run."""
        if not self.is_fixed:
            self.cache.keep(self.root, self.runner[0])

    def store(self) -> Store:
        return Store(self.settings, self.cache, self.version)

    def environment(self) -> dict[str, str]:
        """Return the variables that lead a build to this toolkit, however it looks for CUDA."""
        homes = ("CUDA_HOME", "CUDAHOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_TOOLKIT_ROOT_DIR")
        variables = {
            **self.as_given().exported(),
            **dict.fromkeys((*homes, "CUDAToolkit_ROOT", CURRENT), str(self.root)),
            "CUDACXX": str(self.nvcc),
            "HIP_PLATFORM": "amd",
            # The route is chosen from all the files of a build, which this has CMake list.
            "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
            "PATH": joined(":", self.nvcc.parent, os.environ.get("PATH", os.defpath)),
            # CMake leaves this folder out of run paths. Were it spelled `lib64`, old projects
            # would also link its static names with -Bstatic, which shared libraries refuse.
            "LIBRARY_PATH": joined(
                ":",
                self.root / "lib",
                libraries.without_placeholders(os.environ.get("LIBRARY_PATH", "")),
                self.root / libraries.UNAVAILABLE,
            ),
            # For libraries that NVIDIA installs outside its toolkit, such as NCCL.
            "CMAKE_INCLUDE_PATH": joined(":", os.environ.get("CMAKE_INCLUDE_PATH"), self.include),
            "CMAKE_LIBRARY_PATH": joined(":", os.environ.get("CMAKE_LIBRARY_PATH"), self.lib),
            "PKG_CONFIG_PATH": joined(
                ":", self.root / layout.PKG_CONFIG, os.environ.get("PKG_CONFIG_PATH")
            ),
        }
        launchers = os.environ.get("CMAKE_CXX_COMPILER_LAUNCHER", "")
        if "/host-launcher" not in launchers:
            launcher = self.nvcc.with_name("host-launcher")
            variables["CMAKE_CXX_COMPILER_LAUNCHER"] = joined(";", launcher, launchers)
        for folder in self.rocm.run_paths():
            # Other people's link lines name the toolkit's folder, where no library really is.
            variables["LD_RUN_PATH"] = joined(":", os.environ.get("LD_RUN_PATH"), folder)
            flag = shlex.quote(f"-Wl,-rpath,{folder}")
            variables["LDFLAGS"] = joined(" ", os.environ.get("LDFLAGS"), flag)
        return variables

    def _ensure(self) -> None:
        old = read_json(self.manifest)
        sizes: dict[str, int] = old.get("files", {})
        if old.get("identity") != self.identity or not files.have_sizes(self.root, sizes):
            if not self.is_fixed:
                self.cache.entry(_AREA, self.root.name)
            sizes = self._write(sizes)
        elif old["settings"]["cache_size"] == self.cache.limit:
            return
        manifest = {
            "identity": self.identity,
            "version": self.version,
            "runner": self.runner,
            "fixed": self.is_fixed,
            "settings": vars(self.settings) | {"cache_size": self.cache.limit},
            "files": sizes,
        }
        files.update(self.manifest, json.dumps(manifest, indent=1).encode())

    def _write(self, sizes: dict[str, int]) -> dict[str, int]:
        from hipbuild.toolkit.contents import Program, contents

        # Each file appears whole and the manifest comes last, so builds may race or be killed.
        wanted = contents(self.root, self.settings, self.rocm, self.runner, self.digest)
        wanted[_MARK] = self.fingerprint.encode()
        if self.compiler.builtins:
            # CMake links this name to all CUDA code, and an older libgcc lacks clang's helpers.
            wanted["lib64/libcudadevrt.a"] = Path(self.compiler.builtins)
        for name in sizes.keys() - wanted.keys():
            (self.root / name).unlink(missing_ok=True)
            # A link may be about to take the place of its folder.
            with suppress(OSError):
                os.removedirs((self.root / name).parent)
        for name, content in wanted.items():
            if isinstance(content, Path):
                with files.replacing(self.root / name) as link:
                    link.symlink_to(content)
            elif isinstance(content, Program):
                files.update(self.root / name, content.text, 0o700)
            else:
                files.update(self.root / name, content)
        return {name: os.lstat(f"{self.root}/{name}").st_size for name in wanted}


def settings_in(root: Path) -> Settings | None:
    """Return the settings that a toolkit was made with. Who chose them is not known."""
    values = read_json(root / MANIFEST).get("settings")
    ranks = dict.fromkeys(FIELDS.keys() - {"jobs"}, Rank.ASKED)
    return Settings.from_plain({**values, "ranks": ranks}) if values else None


def fingerprint_in(root: Path) -> str:
    return (root / _MARK).read_text() if (root / _MARK).is_file() else ""


def _own_runner() -> list[str]:
    folders = str(_PACKAGE.parent), *components.find_borrowed(sys.path).values()
    return [sys.executable, *dict.fromkeys(folders)]


def _current_manifest() -> dict[str, Any]:
    return read_json(Path(os.environ[CURRENT], MANIFEST)) if CURRENT in os.environ else {}


def read_json(path: Path) -> dict[str, Any]:
    """Return a file's object, or an empty one if it is missing or damaged."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}


def joined(separator: str, *parts: Path | str | None) -> str:
    return separator.join(str(part) for part in parts if part)
