"""What can be done with pip just before it resolves, and just after."""

from __future__ import annotations

import copy
import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import and_
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from unittest import mock

from packaging.utils import canonicalize_name, parse_wheel_filename

from hipbuild import files
from hipbuild.errors import HipBuildError
from hipbuild.pip.internals.access import explained, pip_hooks, pip_module, pip_version
from hipbuild.pip.output import masked


class Runner(Protocol):
    """Runs one hook of a build backend, in the form that pyproject_hooks asks for."""

    def __call__(
        self,
        cmd: Sequence[str],
        cwd: str | None = None,
        extra_environ: Mapping[str, str] | None = None,
    ) -> None: ...


@dataclass(eq=False)
class Package:
    """A package that the user asked for, and whose markers apply."""

    shown: str
    is_listed: bool
    is_editable: bool
    requirements: list[Any] = field(repr=False)
    #: Where pip's `Link` to the source is not known, it is looked up by name.
    link: Any = field(default=None, repr=False)
    origin: Any = field(default=None, repr=False)
    #: Where its source is, once it has been found.
    top: str = ""

    @property
    def name(self) -> str:
        return _name(self.requirements[0])


class Chosen(NamedTuple):
    """A package that pip is about to install or save."""

    name: str
    version: str
    wheel: Path | None


class Pip:
    """pip, stopped just before it resolves."""

    def __init__(self, requirements: list[Any], resolver: Any, parts: Mapping[str, Any]) -> None:
        self._requirements = [item for item in requirements if item.match_markers()]
        self._excluded = [item for item in requirements if item not in self._requirements]
        self._resolver = resolver
        self._resolve = resolver.resolve
        self._finder, self._preparer = parts["finder"], parts["preparer"]
        self._options = parts["options"]
        self._named = {
            canonicalize_name(re.split(r"[^\w.-]", w.strip())[0]) for w in parts["words"]
        }
        self._built: dict[str, tuple[Package, Path]] = {}
        self._resolved: Any = None
        self.is_verbose = self._options.verbose > self._options.quiet
        self.is_quiet = self._options.quiet > self._options.verbose
        self.has_progress_bars = self._options.progress_bar not in ("off", "raw")
        self.isolates = bool(self._options.build_isolation)

    def packages(self) -> Iterator[Package]:
        """Yield each once. Places come first, since building one may settle a name."""
        asked = [item for item in self._requirements if not item.constraint]
        for link in dict.fromkeys(item.link.url for item in asked if item.link):
            yield _package([item for item in asked if item.link and item.link.url == link])
        for name in dict.fromkeys(_name(item) for item in asked if not item.link):
            if name not in self._built:
                package = _package([i for i in asked if not i.link and _name(i) == name])
                package.is_listed = name not in self._named
                package.link = next((item.link for item in self._about(name) if item.link), None)
                yield package

    def local_folder(self, package: Package) -> Path | None:
        """Return the project's folder if it is the user's. An editable checkout is made here."""
        link, first = package.link, package.requirements[0]
        if not (package.is_editable or (link and link.is_existing_dir())):
            return None
        with explained(f"pip cannot get the source of {package.shown}"):
            self._hashes(package, link)
            if package.is_editable:
                first.ensure_has_source_dir(self._preparer.src_dir)
                first.update_editable()
        top = first.source_dir if package.is_editable else link.file_path
        package.origin, package.top = _origin(link, top), top
        return _project(Path(top), link)

    def fetch(self, package: Package, folder: Path) -> Path | None:
        """Unpack the source, running none of it, and return the project; None if it has none."""
        with explained(f"pip cannot get the source of {package.shown}"):
            link = package.link or self._find(package, is_wheel=False)
            if not link or link.is_wheel:
                return None
            self._download(package, link, str(folder))
        return _project(folder, link)

    def fetch_wheel(self, package: Package) -> Path | None:
        """Return the wheel that pip would take for a package that has no source."""
        with explained(f"pip cannot get {package.shown}"):
            link = package.link or self._find(package, is_wheel=True)
            return Path(self._download(package, link, "").path) if link else None

    def index_options(self) -> list[str]:
        """Return the options with which another pip finds what this one does."""
        finder, options = self._finder, self._options
        first, *others = finder.index_urls or [None]
        values = {
            "index-url": [first],
            "extra-index-url": others,
            "find-links": finder.find_links,
            "trusted-host": finder.trusted_hosts,
            "proxy": [options.proxy],
            "cert": [options.cert],
            "client-cert": [options.client_cert],
        }
        words = [f"--{name}={value}" for name, given in values.items() for value in given if value]
        return words if first else ["--no-index", *words]

    def build(
        self,
        package: Package,
        project: Path,
        output: Path,
        runner: Runner,
        *,
        isolated: bool,
        editable: bool = False,
    ) -> Path:
        """Make a wheel through PEP 517, in pip's build environment, and past pip's wheel cache."""
        preparer = copy.copy(self._preparer)
        preparer.require_hashes = False
        if not isolated:
            preparer.build_isolation = "off" if isinstance(preparer.build_isolation, str) else False
        constructors = pip_module("req.constructors")
        make = (
            constructors.install_req_from_editable
            if editable
            else constructors.install_req_from_line
        )
        item = make(project.as_uri())
        item.config_settings = getattr(package.requirements[0], "config_settings", None)
        item.use_pep517 = item.permit_editable_wheels = True  # Later versions assume both.
        caller = (
            getattr(pip_hooks(), "BuildBackendHookCaller", None) or pip_hooks().Pep517HookCaller
        )
        call_hook = caller._call_hook

        def call_with_runner(backend: Any, *arguments: Any) -> Any:
            with backend.subprocess_runner(runner):
                return call_hook(backend, *arguments)

        output.mkdir()
        with (
            explained(f"{package.shown} does not build"),
            mock.patch.object(caller, "_call_hook", call_with_runner),
        ):
            if editable:
                preparer.prepare_editable_requirement(item)
                package.origin = getattr(item, "download_info", None)
            elif isolated or getattr(preparer, "check_build_deps", False):
                preparer._prepare_linked_requirement(item, False)
            else:
                # That would only run the backend for the metadata, and setup.py may import torch.
                item.source_dir = str(project)
                item.load_pyproject_toml()
            backend = item.pep517_backend
            hook = backend.build_editable if editable else backend.build_wheel
            with item.build_env:
                return output / str(hook(str(output), metadata_directory=item.metadata_directory))

    def substitute(self, package: Package, wheel: Path) -> None:
        """Have pip take a wheel for a package."""
        name = parse_wheel_filename(wheel.name)[0]
        first = package.requirements[0]
        extras = ",".join(sorted({e for item in package.requirements for e in item.extras}))
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        item = pip_module("req.constructors").install_req_from_line(
            f"{first.name or name}[{extras}] @ {wheel.as_uri()}",
            comes_from=first.comes_from,
            user_supplied=True,
        )
        item.hash_options = {"sha256": [digest]} if self._preparer.require_hashes else {}
        redirected = [other for other in self._about(name) if other.constraint and other.link]
        gone = (*package.requirements, *redirected)
        self._requirements = [item, *(other for other in self._requirements if other not in gone)]
        self._built[name] = package, wheel

    def resolve(self, *arguments: Any, **options: Any) -> Any:
        """Let pip resolve. It would keep an installed copy of the same version, or a saved one."""
        if saved := self._preparer.download_dir:
            for _, wheel in self._built.values():
                files.write(Path(saved, wheel.name), wheel.read_bytes())
        installed: dict[str, bool] = {}
        if factory := getattr(self._resolver, "factory", None):
            find_installed = factory.get_dist_to_uninstall

            def hide_installed(candidate: Any) -> Any:
                found = find_installed(candidate)
                installed[candidate.project_name] = found is not None
                return None if candidate.project_name in self._built else found

            factory.get_dist_to_uninstall = hide_installed
        self._resolved = self._resolve(self._requirements + self._excluded, *arguments, **options)
        for name, item in self._resolved.requirements.items():
            if name in self._built:
                package = self._built[name][0]
                item.should_reinstall = installed.get(name, item.should_reinstall)
                # What `pip freeze` and --report show must not be a temporary file.
                item.download_info, item.original_link = package.origin, package.link
                if pip_version() < (22, 2):  # These work it out as they install.
                    item.source_dir, item.editable = package.top, package.is_editable
        return self._resolved

    def chosen(self) -> Iterator[Chosen]:
        items = self._resolved.requirements
        # From an index that serves metadata alone, newer versions download only as they install.
        pending = [i for i in items.values() if i.needs_more_preparation and i.is_wheel]
        if not getattr(self._options, "dry_run", False):
            self._preparer.prepare_linked_requirements_more(pending)
            for item in pending:
                item.needs_more_preparation = False
        for name, item in items.items():
            if item.link and item.is_wheel:
                version = pip_module("models.wheel").Wheel(item.link.filename).version
                yield Chosen(name, version, item.local_file_path and Path(item.local_file_path))
            elif item.source_dir:
                yield Chosen(name, item.metadata["Version"], None)

    def others(self, scratch: Path) -> Iterator[tuple[str, bool, Path | None]]:
        """Yield what else pip chose: its name, whether it was asked for, and any source."""
        for name, item in self._resolved.requirements.items():
            if name in self._built:
                continue
            source = item.source_dir and Path(item.unpacked_source_directory)
            if link := getattr(item, "cached_wheel_source_link", None):
                package = Package(name, True, False, [item], link)
                try:
                    source = self.fetch(package, scratch / name)
                except HipBuildError:
                    source = None
            yield name, item.user_supplied or bool(link), source or None

    def _about(self, name: str) -> list[Any]:
        return [item for item in self._requirements if _name(item) == name]

    def _hashes(self, package: Package, link: Any) -> Any:
        item = copy.copy(package.requirements[0])
        item.link = link
        if not item.hash_options and item.name:
            pins = (other.hash_options for other in self._about(_name(item)))
            item.hash_options = next(filter(None, pins), {})
        return self._preparer._get_linked_req_hashes(item)

    def _download(self, package: Package, link: Any, folder: str) -> Any:
        """Return pip's `File`. Anything but a wheel is also unpacked."""
        download, verbosity = self._preparer._download, self._preparer.verbosity
        unpack = pip_module("operations.prepare").unpack_url
        file = unpack(link, folder, download, verbosity, hashes=self._hashes(package, link))
        package.origin, package.top = _origin(link, folder), folder
        return file

    def _find(self, package: Package, is_wheel: bool) -> Any:
        """A listed package gets the version that pip would choose, in the wanted form or not."""
        name, finder = package.name, self._finder
        if package.is_listed:
            found = finder.find_all_candidates(name)
        else:
            with mock.patch.object(finder.format_control, "only_binary", set()):
                found = [c for c in finder.find_all_candidates(name) if c.link.is_wheel == is_wheel]
        about = self._about(name)
        versions = reduce(and_, (item.specifier for item in about))
        hashes = reduce(and_, (item.hashes(trust_internet=False) for item in about))
        evaluator = finder.make_candidate_evaluator(name, versions, hashes)
        best = evaluator.compute_best_candidate(found).best_candidate
        if not best or (best.link.is_yanked and not any(item.is_pinned for item in about)):
            return None
        if best.link.is_wheel == is_wheel:
            return best.link
        links = (c.link for c in found if c.version == best.version)
        allowed = (link for link in links if not hashes or link.is_hash_allowed(hashes))
        return next((link for link in allowed if link.is_wheel == is_wheel), None)


def _package(requirements: list[Any]) -> Package:
    first = min(requirements, key=lambda item: not item.editable)
    requirements.sort(key=lambda item: item is not first)
    link = first.link
    shown = str(first.req) if not link else link.file_path if link.is_file else link.url
    is_listed = all(item.comes_from for item in requirements)
    return Package(masked(shown), is_listed, first.editable, requirements, link)


def _name(item: Any) -> str:
    return canonicalize_name(item.name or "")


def _origin(link: Any, folder: str) -> Any:
    return pip_module("utils.direct_url_helpers").direct_url_from_link(link, folder)


def _project(top: Path, link: Any) -> Path:
    return Path(os.path.realpath(top / (link.subdirectory_fragment or "")))
