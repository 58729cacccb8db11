"""CUDA source to HIP source: bytes in, bytes out, with every line where it was."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, AnyStr

from hipbuild.settings import Settings

if TYPE_CHECKING:
    from hipbuild.translate.engine import Translator


def hipify(source: AnyStr) -> AnyStr:
    """Return CUDA source with HIP's names and headers. Comments and strings are left alone."""
    if isinstance(source, str):
        return hipify(source.encode(errors="surrogatepass")).decode(errors="surrogatepass")
    if not isinstance(source, bytes):
        raise TypeError(f"hipify takes source text as str or bytes, not {type(source).__name__}")
    return _exporter().translate(source).text


@functools.cache
def _exporter() -> Translator:
    # A build that finds every file in its cache never loads the tables.
    from hipbuild.translate.engine import Translator

    return Translator.for_export(Settings())
