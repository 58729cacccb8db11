"""Translations, cached under the digest of the bytes that they were made from."""

from __future__ import annotations

import functools
import os
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hipbuild import components, files
from hipbuild.analysis import widths
from hipbuild.cache import Cache
from hipbuild.errors import from_os_error
from hipbuild.settings import Settings
from hipbuild.translate import vendor
from hipbuild.translate.includes import Include
from hipbuild.translate.rules import Feature, Finding

if TYPE_CHECKING:
    from hipbuild.translate.engine import Translator

_AMD_MACROS = [name for one in components.ALL for name in one.amd_macros]


class Translated(NamedTuple):
    #: Stands for the original and the translation.
    digest: str
    #: None if translation changes nothing.
    text: bytes | None = None
    includes: Sequence[Include] = ()
    findings: Sequence[Finding] = ()
    features: Container[Feature] = ()
    #: Whether its directives name a macro of AMD's or a switch for it.
    knows_amd: bool = False
    doubles_a_number: bool = False
    #: As `includes.Part` has them.
    parts: Sequence[tuple[bytes, bytes]] = ()


class Store:
    """Holds what it has read for as long as it lives, which is one build at most."""

    def __init__(self, settings: Settings, cache: Cache | None, version: str) -> None:
        """`version` stands for the translator's code."""
        # The translator is given no setting that the keys leave out.
        self._settings = Settings(cuda_version=settings.cuda_version, rename=settings.rename)
        self._cache = cache
        self._version = files.digest(version, vars(self._settings))
        self._seen: dict[str, Translated] = {}
        self._stamps: dict[str, list[int]] = {}

    def get(self, path: str) -> Translated:
        if path not in self._seen:
            self._stamps[path] = files.stamp(path)
            self._seen[path] = self._load(path)
        return self._seen[path]

    def hiding_amd(self, path: str, switches: Sequence[str]) -> Translated:
        """Like `get`, for a file that must see neither AMD's macros nor some switches."""
        file = self.get(path)
        if not file.knows_amd:
            return file
        text = vendor.hide(file.text or Path(path).read_bytes(), [*_AMD_MACROS, *switches])
        return file._replace(digest=files.digest(file.digest, text), text=text)

    def stamps(self, paths: Iterable[str]) -> dict[str, list[int]]:
        """Return the stamps that some files had when they were read."""
        return {path: self._stamps[path] for path in paths}

    def _load(self, path: str) -> Translated:
        files.check_source_size(os.path.getsize(path), path)
        try:
            original = Path(path).read_bytes()
        except PermissionError as error:
            raise from_os_error(error) from None
        key = files.digest(self._version, original)
        stored = self._cache and self._cache.load("translations", key)
        if not stored:
            stored = self._translate(original, path)
            if self._cache:
                self._cache.save("translations", key, stored)
        digest, text, includes, findings, features, *rest = stored
        includes, findings = [*map(Include._make, includes)], [*map(Finding._make, findings)]
        return Translated(digest, text, includes, findings, {*map(Feature, features)}, *rest)

    def _translate(self, original: bytes, path: str) -> tuple[Any, ...]:
        text, includes, findings, features, parts = self._translator.translate(original, path)
        return (
            files.digest(original, text),
            None if text == original else text,
            [tuple(include) for include in includes],
            [tuple(finding) for finding in findings],
            [feature.value for feature in features],
            vendor.is_mentioned(original, _AMD_MACROS),
            widths.doubles_a_number(text),
            [(part.macro, part.text) for part in parts],
        )

    @functools.cached_property
    def _translator(self) -> Translator:
        # A build that finds every file in its cache never loads the tables.
        from hipbuild import translators

        return translators.for_build(self._settings)
