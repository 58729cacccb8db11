"""The two translators, each put together from the rules and names of the rows above."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import AnyStr

from hipbuild import components
from hipbuild.analysis import hazards, widths
from hipbuild.components import names
from hipbuild.settings import Settings
from hipbuild.translate import macros, pragmas, ptx, warp
from hipbuild.translate.engine import Translator
from hipbuild.translate.rules import Rule


def for_build(settings: Settings, *extra: Mapping[bytes, Rule]) -> Translator:
    """Translate for a compiler that has the stand-in toolkit's headers."""
    renames = {**names.build_names(settings.cuda_version_macro), **macros.RENAMES, **warp.RENAMES}
    rules = [warp.RULES, *(one.rules for one in components.ALL), ptx.RULES, hazards.RULES]
    searches = [*hazards.SEARCHES, widths.in_file]
    return Translator(
        renames | _own_renames(settings), [pragmas.RULES, *rules, *extra], {}, searches
    )


def for_export(settings: Settings) -> Translator:
    """Translate to HIP source for people to read and keep."""
    versions = (one.version_macro for one in components.ALL if one.version_macro)
    rules = [macros.export_rules(settings, versions), pragmas.RULES, ptx.RULES]
    renames = {**names.export_names(), **_own_renames(settings)}
    return Translator(renames, rules, names.export_headers(), [widths.in_file])


def hipify(source: AnyStr) -> AnyStr:
    """Return CUDA source with HIP's names and headers. Comments and strings are left alone."""
    if isinstance(source, str):
        return hipify(source.encode(errors="surrogatepass")).decode(errors="surrogatepass")
    if not isinstance(source, bytes):
        raise TypeError(f"hipify takes source text as str or bytes, not {type(source).__name__}")
    return _exporter().translate(source).text


@functools.cache
def _exporter() -> Translator:
    return for_export(Settings())


def _own_renames(settings: Settings) -> dict[bytes, bytes]:
    return {old.encode(): new.encode() for old, new in settings.rename.items()}
