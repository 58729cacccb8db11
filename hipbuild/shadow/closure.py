"""All the project's files that one source file may read."""

from __future__ import annotations

import copy
import fnmatch
import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from hipbuild import files
from hipbuild.analysis import widths
from hipbuild.errors import HipBuildError, did_you_mean
from hipbuild.shadow import depfile
from hipbuild.shadow.search import Found, SearchPath
from hipbuild.shadow.store import Store, Translated
from hipbuild.translate.includes import Include
from hipbuild.translate.rules import Finding

# A file included through a link to its own folder has ever longer spellings.
MAX_SPELLINGS = 16


class Closure:
    """Conditionals are not evaluated, so it errs on the side of holding too much."""

    def __init__(
        self,
        store: Store,
        search: SearchPath,
        exclude: Sequence[str] = (),
        read: Callable[[str], Translated] | None = None,
    ) -> None:
        """`read` gives a file's translation, if that is not to be the store's plain one."""
        self.store = store
        self._read = read or store.get
        self.search = search
        self.files: dict[str, Translated] = {}
        self.foreign_names: set[bytes] = set()
        self.has_computed_includes = False
        #: Headers that cannot be translated, which matters only if a compiler reads them.
        self.unreadable: dict[str, HipBuildError] = {}
        self._exclude = exclude
        self._visited: set[tuple[str, str, int]] = set()
        self._parts: dict[tuple[bytes, bool], dict[bytes, None]] = {}
        self._spellings: dict[str, int] = {}
        self._real_folders: dict[str, str] = {}

    def add_source(self, path: str) -> None:
        if not os.path.isfile(path):
            raise missing_source(path)
        self._walk(Found(path, -1))
        self.check_readable([path])

    def add_pre_include(self, name: str) -> None:
        include = Include(os.fsencode(name), True, False, 0)
        if found := self.search.resolve(include, Found("", -1)):
            self._walk(found)

    def with_missed(self, paths: Iterable[str]) -> Closure:
        """Return the closure with the project's headers among those that a compiler read."""
        known, wider = {os.path.abspath(path) for path in self.files}, self._copy()
        for path in paths:
            whole = os.path.abspath(path)
            if whole in known or self.search.is_foreign(whole):
                continue
            # Without a macro for a name, only the system's own headers can have led to these.
            if self.has_computed_includes or not self.search.is_installed(whole):
                if not os.path.isfile(path):
                    raise HipBuildError(
                        f"the compiler says that it read {path}, which does not exist",
                        "If its real path has a backslash or a line break, rename it.",
                    )
                wider._walk(Found(path, -1))
        return wider

    def with_texts(self, texts: Mapping[str, bytes]) -> Closure:
        """Return the closure with other translations, each given by the digest of its file."""
        other = self._copy()
        for path, file in self.files.items():
            other.files[path] = file._replace(text=texts.get(file.digest, file.text))
        return other

    def _copy(self) -> Closure:
        other = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | set):
                setattr(other, name, value.copy())
        return other

    def listed_in(self, listing: Path) -> list[str]:
        """Read a compiler's depfile, in which clang has turned each backslash into a slash."""
        paths = depfile.read(listing)
        known = [*self.files, *(folder.path for folder in self.search.folders)]
        odd = [path for path in known if "\\" in path]
        odd += [os.path.dirname(path) for path in odd if "\\" in os.path.dirname(path)]
        restore = files.mover({path.replace("\\", "/"): path for path in odd})
        return list(map(restore, paths)) if odd else paths

    def check_readable(self, read: Container[str]) -> None:
        for path, error in self.unreadable.items():
            if path in read or f"./{path}" in read:
                raise error

    def changed(self) -> dict[str, bytes]:
        return {path: file.text for path, file in self.files.items() if file.text is not None}

    def findings(self) -> Iterator[tuple[str, Finding]]:
        for path, file in self.files.items():
            for finding in file.findings:
                yield path, finding

    def _walk(self, root: Found) -> None:
        pending = [root]
        while pending:
            current = pending.pop()
            if not self._is_new(current):
                continue
            try:
                file = self._read(current.path)
            except HipBuildError as error:
                self.unreadable[current.path] = error
                file = Translated("")
            if is_excluded(current.path, self._exclude):
                file = Translated(f"-{file.digest}", includes=file.includes, parts=file.parts)
            elif self.search.is_borrowed(current.path):
                # Users cannot act on its hazards, but its warps must be as wide as theirs.
                signs = [finding for finding in file.findings if finding.code == widths.CODE]
                file = file._replace(findings=signs, knows_amd=False)
            self.files[current.path] = file
            for include in reversed(file.includes):
                if not include.name:
                    self.has_computed_includes = True
                elif found := self.search.resolve(include, current):
                    pending.append(found)
                else:
                    self.foreign_names.add(include.name)
            joined = (Include(name, False, False, 0) for name in self._joined(file.parts))
            pending += filter(None, (self.search.resolve(one, current) for one in joined))

    def _joined(self, parts: Iterable[tuple[bytes, bytes]]) -> Iterator[bytes]:
        """Yield the names that macros may build. Missing one costs a second compilation."""
        for macro, new in parts:
            is_folder = new.endswith(b"/")
            self._parts.setdefault((macro, is_folder), {})[new] = None
            for other in self._parts.get((macro, not is_folder), ()):
                yield new + other if is_folder else other + new

    def _is_new(self, found: Found) -> bool:
        """Visit a file once for each spelling that the overlay can tell apart."""
        folder, name = os.path.split(found.path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        real = os.path.join(self._real_folders[folder], name)
        key = os.path.abspath(found.path), real, found.rank
        if key in self._visited or self._spellings.get(real, 0) >= MAX_SPELLINGS:
            return False
        self._visited.add(key)
        self._spellings[real] = self._spellings.get(real, 0) + 1
        return True


def is_excluded(path: str, patterns: Sequence[str]) -> bool:
    return any(
        fnmatch.fnmatchcase(os.path.abspath(path), pattern + ending)
        for pattern in patterns
        for ending in ("", "/*")
    )


def missing_source(path: str) -> HipBuildError:
    folder = os.path.dirname(path)
    siblings = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
    hint = did_you_mean(path, (os.path.join(folder, name) for name in siblings))
    where = "" if os.path.isabs(path) else f"The path is taken from {os.getcwd()}."
    return HipBuildError(f"the source file {path} does not exist", (hint + where).strip())
