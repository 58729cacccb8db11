"""Every header that depends on the inside of ROCm's or its clang's, and the versions that they fit.

A patch shadows a private header, takes its include guard, or reads a header under macros that
change its text. No release promises that this goes on working. `include` has them under their
paths in the toolkit.
"""

from __future__ import annotations

import functools
from pathlib import Path

from hipbuild import journal
from hipbuild.errors import diagnostic
from hipbuild.rocm.installation import Installation

#: The ends of the tested range, which includes them.
OLDEST, NEWEST = (6, 4), (7, 2)
#: Debian's, which has no libraries, and on which only the core tests run.
CORE_ONLY = (5, 2)

TESTED_RANGE = "ROCm {}.{} to {}.{}".format(*OLDEST, *NEWEST)
REMEDY = (
    "hipbuild patches ROCm's private headers, so a build may fail or give wrong results.\n"
    f"Check the results, or set HIPBUILD_ROCM_PATH to a release from {TESTED_RANGE}."
)

# In ROCm 6 these include libcu++ if they can find it, and then make no use of it.
_SEEK_LIBCU = (
    *("thrust/pair.h", "thrust/tuple.h", "thrust/detail/type_traits/has_trivial_assign.h"),
    "thrust/iterator/detail/tuple_of_iterator_references.h",
)
_SEEKING = "#elif defined(__has_include)\n#if __has_include(<cuda/"


def rewritten(rocm_include: Path) -> dict[str, str]:
    """Return changed copies of the headers that no macro can reach, by their paths."""
    paths = {name: rocm_include / name for name in _SEEK_LIBCU}
    texts = {name: path.read_text("utf-8") for name, path in paths.items() if path.is_file()}
    never = _SEEKING.replace("defined(__has_include)", "0")
    return {name: text.replace(_SEEKING, never) for name, text in texts.items() if _SEEKING in text}


def is_tested(rocm: Installation) -> bool:
    release = rocm.version[:2]
    return release == CORE_ONLY or OLDEST <= release <= NEWEST


# A program may load many JIT modules, and each is a build with a journal of its own.
@functools.cache
def warn_if_untested(rocm: Installation) -> str | None:
    """Return the warning, which by then this build has printed."""
    if is_tested(rocm):
        return None
    cause = f"{rocm.name} in {rocm.root} is outside the tested range"
    journal.say_once(text := diagnostic("", "warning", cause, REMEDY))
    return text
