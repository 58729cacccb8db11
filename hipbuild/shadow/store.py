"""Translations, cached under the digest of the bytes that they were made from."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hipbuild import files
from hipbuild.cache import Cache
from hipbuild.settings import Settings
from hipbuild.translate import vendor, widths
from hipbuild.translate.includes import Include
from hipbuild.translate.rules import Finding

if TYPE_CHECKING:
    from hipbuild.translate.engine import Translator


class Translated(NamedTuple):
    """One file's content. `text` is None if translation changes nothing."""

    digest: str
    text: bytes | None
    includes: list[Include]
    findings: list[Finding]
    reads_the_clock: bool
    #: Whether its directives name a macro of AMD's or a switch for it.
    knows_amd: bool
    doubles_a_number: bool


class Store:
    """Holds what it has read for as long as it lives, which is one build at most."""

    def __init__(self, settings: Settings, cache: Cache | None, version: str) -> None:
        """`version` changes whenever the same input could be translated differently."""
        self._settings = settings
        self._cache = cache
        self._version = version
        self._seen: dict[str, Translated] = {}
        self._stamps: dict[str, list[int]] = {}
        self.files_in_both = functools.cache(_in_both)

    def get(self, path: str) -> Translated:
        if path not in self._seen:
            self._stamps[path] = files.stamp(path)
            self._seen[path] = self._load(path)
        return self._seen[path]

    def hiding_amd(self, path: str, with_torch: bool) -> Translated:
        """Like `get`, for a file that must not see AMD's macros."""
        file = self.get(path)
        if not file.knows_amd:
            return file
        text = vendor.hide(file.text or Path(path).read_bytes(), with_torch)
        return file._replace(digest=f"{file.digest} hidden {with_torch}", text=text)

    def is_current(self) -> bool:
        """Whether every file that was read is still as it was then."""
        return all(files.stamp(path) == stamp for path, stamp in self._stamps.items())

    def _load(self, path: str) -> Translated:
        files.check_source_size(os.path.getsize(path), path)
        with open(path, "rb") as file:
            original = file.read()
        digest = files.digest(self._version, original)
        record = self._cache and self._cache.load("translations", digest)
        if not record:
            text, includes, findings = self._translator.translate(original, path)
            record = (
                None if text == original else text,
                [tuple(include) for include in includes],
                [tuple(finding) for finding in findings],
                b"__DATE__" in text or b"__TIME__" in text or b"__TIMESTAMP__" in text,
                vendor.is_mentioned(original),
                widths.doubles_a_number(text),
            )
            if self._cache:
                self._cache.save("translations", digest, record)
        includes = list(map(Include._make, record[1]))
        return Translated(
            digest, record[0], includes, list(map(Finding._make, record[2])), *record[3:]
        )

    @functools.cached_property
    def _translator(self) -> Translator:
        from hipbuild.translate.engine import Translator

        return Translator.for_build(self._settings)


def _in_both(folder: str, others: Sequence[str]) -> list[str]:
    """List the files in a folder that have a namesake in one of the others."""
    found = []
    for name in sorted(os.listdir(folder)) if os.access(f"{folder}/.", os.R_OK) else ():
        twins = [twin for other in others if os.path.exists(twin := os.path.join(other, name))]
        if twins:
            path = os.path.join(folder, name)
            found += _in_both(path, twins) if os.path.isdir(path) else [path]
    return found
