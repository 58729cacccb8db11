"""Fetching a package's own tests, and laying out the folder in which a suite runs."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from corpus import CorpusError
from corpus.packages import Package
from corpus.plans import Plan, Suite
from corpus.steps import call, kept

_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def lay_out(package: Package, plan: Plan, suite: Suite, home: Path, folder: Path) -> None:
    """Only the tests are copied, so that the source cannot hide the installed package."""
    origin = _origin(package, plan, suite, home)
    for name in (*suite.tests, *suite.data):
        _copy(origin / name, folder / name)
    for name in suite.add:
        _copy(plan.folder / name, folder / name)
    for edit in suite.edits:
        path = folder / edit.file
        if not path.is_file() or edit.old not in (text := path.read_text()):
            raise CorpusError(f"{edit.file} has no {edit.old!r} to replace")
        path.write_text(text.replace(edit.old, edit.new))
    (folder / "pytest.ini").touch()  # Or pytest would look further up for its settings.


def _origin(package: Package, plan: Plan, suite: Suite, home: Path) -> Path:
    def fetch(folder: Path) -> None:
        if suite.source == "sdist":
            call(sys.executable, "-m", "corpus.sdist", package.requirement, folder / "tree")
        else:
            _from_debian(suite.debian, package.version, folder)

    if suite.source == "ours":
        return plan.folder
    return kept(home / suite.source, (package.version, suite.debian), fetch) / "tree"


def _from_debian(wanted: str, version: str, folder: Path) -> None:
    """Unpack the authors' archive, without Debian's patches, leaving this machine's apt alone."""
    release, _, name = wanted.partition("/")
    mirrors = call("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        raise CorpusError("apt knows no Debian mirror to fetch the tests from")
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "debian.list").write_text(
        f"deb-src [signed-by={_KEYRING}] {mirrors[0]} {release} main\n"
    )
    places = {
        "Etc::SourceList": folder / "debian.list",
        "Etc::SourceParts": "-",
        "State::Lists": folder / "lists",
        "Cache": folder,
    }
    apt = ["apt-get", "-qq", *(f"-oDir::{key}={place}" for key, place in places.items())]
    call(*apt, "update")
    call(*apt, "source", "--download-only", "--tar-only", name, cwd=folder)
    shutil.rmtree(folder / "lists")
    if not (archives := sorted(folder.glob(f"{name}_{version}[.+~]*orig.tar.?z"))):
        raise CorpusError(f"Debian's {wanted} is not version {version}")
    (folder / "tree").mkdir()
    call("tar", "-xf", archives[0], "--strip-components=1", "--no-same-owner", cwd=folder / "tree")


def _copy(source: Path, copy: Path) -> None:
    if not source.exists():
        raise CorpusError(f"there is no {source}")
    copy.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, copy, dirs_exist_ok=True)
    else:
        shutil.copyfile(source, copy)
