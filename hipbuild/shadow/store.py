"""Translations, cached under the digest of the bytes that they were made from."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hipbuild import files
from hipbuild.cache import Cache
from hipbuild.errors import from_os_error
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

    def stamps(self, paths: Iterable[str]) -> dict[str, list[int]]:
        """Return the stamps that some files had when they were read."""
        return {path: self._stamps[path] for path in paths}

    def _load(self, path: str) -> Translated:
        files.check_source_size(os.path.getsize(path), path)
        try:
            original = Path(path).read_bytes()
        except PermissionError as error:
            raise from_os_error(error) from None
        digest = files.digest(self._version, original)
        record = self._cache and self._cache.load("translations", digest)
        if not record:
            text, includes, findings = self._translator.translate(original, path)
            record = (
                None if text == original else text,
                [tuple(include) for include in includes],
                [tuple(finding) for finding in findings],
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
