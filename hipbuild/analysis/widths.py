"""The signs, in C++ text, of how many lanes its author takes a warp to have.

A build reads them off preprocessed code, and `hipbuild check` off the branches that it finds live.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Finding

#: The code of the findings that `in_file` makes. Their subject is a `Says`.
CODE = "warp-width"


class Says(str, Enum):
    USES_WARPS = "uses warps"
    NARROW = "32 lanes"
    #: Code for the whole wave that is also right with 32 lanes.
    ADAPTS = "any width"
    #: Code that is only right on a wave of 64, and code that spans the wave whatever that is.
    WIDE = "64 lanes"
    WHOLE_WAVE = "the wave"
    #: A number 64 that is a warp's size if it is there for AMD's sake.
    PERHAPS_WIDE = "64 lanes, for AMD"
    #: A number that a port doubles, and that may or may not be a warp's size.
    DOUBLED = "doubled"


class Sign(NamedTuple):
    says: Says
    cause: str
    # In lower-case code: a plain word, which is quick to find, and a pattern for what follows it.
    word: bytes
    rest: bytes = b""
    # Where the word is a common one, another that the file must have.
    needs: bytes = b""


_VALUE = rb"(?:[ \t]*[={(][ \t]*|[ \t]+)%s[ul]*\b(?![ \t]*[-+*/.?<>])"
_SIZE = rb"_?(?:size|width|threads|lanes|sz)_*"
_RETURNS = rb"\s*\(\s*\)[^;{]{0,40}\{\s*return\s+%s[ul]*\s*;"
_ASSIGNED = rb"\w{0,20}\s*=[^;,\n]{1,80}?"
_MODULO = {
    32: rb"(?:%\s*\(?32|&\s*(?:31|0x1f|\(\s*32\s*-\s*1))u?\b",
    64: rb"(?:%\s*\(?64|&\s*(?:63|0x3f|\(\s*64\s*-\s*1))u?\b",
}
_DIVIDED = {32: rb"(?:/\s*\(?32|>>\s*5)u?\b", 64: rb"(?:/\s*\(?64|>>\s*6)u?\b"}
_ALL_32, _ALL_64 = rb"(?:0xf{8}u?|~0u)\b", rb"(?:0xf{16}[ul]*|~0u?ll?u?)\b"
_STEPS = rb"\s*\([^;]{1,40}=\s*\(?(?:%d|%d\s*(?:/\s*2|>>\s*1))\)?u?\s*;[^;]*;[^;]{1,200}?__shfl"
# What a port writes for 64 lanes, and what CUDA code has in its place.
_HALVED = {b"64": b"32", b"63": b"31", b"0x3f": b"0x1f", b"0x3F": b"0x1F"}
_WIDE_NUMBER = re.compile(rb"\b(%s)(?=[uUlL]*\b)" % b"|".join(_HALVED))
# A file with none of these has no sign.
_TOPICS = (
    *b"warp wave lane threadidx __shfl _sync __ballot".split(),
    *b"amdgcn full_mask fullmask activemask coalesced".split(),
)


def _of_size(says: Says, lanes: int) -> Iterator[Sign]:
    number, size = b"%d" % lanes, f"a warp size of {lanes}"
    arithmetic = f"arithmetic on {lanes} lanes"
    named = rb"(?:%s|%s)" % (_VALUE % number, _RETURNS % number)
    yield Sign(says, size, b"warp", _SIZE + named)
    yield Sign(says, size, b"per", rb"_?warp" + named, b"warp")
    yield Sign(says, arithmetic, b"threadidx", rb"\.x\s*" + _MODULO[lanes])
    yield Sign(says, arithmetic, b"lane", _ASSIGNED + _MODULO[lanes])
    yield Sign(says, arithmetic, b"warp", _ASSIGNED + _DIVIDED[lanes])
    yield Sign(
        says, f"a reduction over {lanes} lanes", b"for", _STEPS % (lanes // 2, lanes), b"__shfl"
    )


_INTRINSICS = (
    b"warpsize __shfl __ballot __activemask __lane __any_sync __all_sync __match_ __reduce_ "
    b"warpreduce warpscan warp_shfl warp_ballot c10_warp_size coalesced_threads"
).split()
_SIGNS = (
    *(Sign(Says.USES_WARPS, "a warp intrinsic", word) for word in _INTRINSICS),
    *_of_size(Says.NARROW, 32),
    Sign(Says.NARROW, "a 32-bit lane mask", b"_sync", rb"\s*\(\s*" + _ALL_32),
    Sign(
        Says.NARROW, "a 32-bit lane mask", b"full", rb"_?(?:warp_?)?(?:mask)?" + _VALUE % b"0xf{8}"
    ),
    *_of_size(Says.PERHAPS_WIDE, 64),
    Sign(Says.PERHAPS_WIDE, "a warp size of 64", b"wave", rb"(?:front)?" + _SIZE + _VALUE % b"64"),
    Sign(Says.PERHAPS_WIDE, "a shuffle over 64 lanes", b"__shfl", rb"[^;]{1,200},\s*\(?64\)?\s*\)"),
    Sign(Says.ADAPTS, "a 64-bit lane mask", b"_sync", rb"\s*\(\s*" + _ALL_64),
    Sign(Says.ADAPTS, "a 64-bit lane mask", b"full", rb"_?(?:warp_?)?mask[ \t=({]+" + _ALL_64),
    Sign(Says.ADAPTS, "__AMDGCN_WAVEFRONT_SIZE", b"__amdgcn_wavefront_size"),
    Sign(Says.WHOLE_WAVE, "a wave-wide ballot", b"__ballot64", rb"\b"),
    Sign(
        Says.WHOLE_WAVE,
        "a wave-wide builtin",
        b"__builtin_amdgcn_",
        rb"(?:ballot_w64|mbcnt_hi|wavefrontsize|readlane|mfma|ds_b?permute)",
    ),
)


def find(source: Source) -> Iterator[tuple[int, Sign]]:
    """Yield the signs in a file, each with its offset."""
    # The distinct words are far quicker to search than the code.
    words = b" ".join(source.words()).lower()
    if not any(topic in words for topic in _TOPICS):
        return
    lowered = source.code.lower()
    for sign in _SIGNS:
        if sign.word in words and sign.needs in words:
            for match in re.compile(sign.word + sign.rest).finditer(lowered):
                yield match.start(), sign
                if sign.says is Says.USES_WARPS:
                    break


def in_file(source: Source) -> Iterator[Finding]:
    """Report the signs of a file, in live and dead branches alike."""
    for offset, sign in find(source):
        yield Finding.at(source, offset, CODE, sign.cause, subject=sign.says.value)


def halved(line: bytes) -> bytes:
    """Return what CUDA code would have in place of a line that is written for 64 lanes."""
    return _WIDE_NUMBER.sub(lambda match: _HALVED[match[1]], line)


def doubles_a_number(text: bytes) -> bool:
    """Whether a file with branches has one line both with 32 and with 64."""
    if b"64" not in text or not re.search(rb"#[ \t]*(?:el|if)", text):
        return False
    lines = {line.partition(b"//")[0].strip() for line in text.splitlines()}
    return any(b"6" in line and line != halved(line) in lines for line in lines)


class Evidence(NamedTuple):
    says: Says
    path: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line} has {self.cause}"


class Verdict(NamedTuple):
    """The sign that calls for the whole wave, if one does, and why that cannot be had, if not."""

    wide: Evidence | None = None
    against: Evidence | str = ""


def judge(seen: Iterable[tuple[str, int, Evidence]]) -> Verdict:
    """Weigh what a port shows for each target, given with the lanes of that target's wave."""
    first: dict[tuple[Says, int], tuple[str, Evidence]] = {}
    for target, wave, evidence in seen:
        first.setdefault((evidence.says, wave), (target, evidence))
    if misfit := first.get((Says.WIDE, 32)):
        return Verdict(misfit[1], f"{misfit[0]} has waves of 32 lanes")
    narrow = first.get((Says.NARROW, 64))
    if wide := first.get((Says.WIDE, 64)) or first.get((Says.WHOLE_WAVE, 64)):
        return Verdict(wide[1], narrow[1] if narrow else "")
    uses_warps = any(says is Says.USES_WARPS for says, _ in first)
    if uses_warps and (doubled := first.get((Says.DOUBLED, 64)) or first.get((Says.DOUBLED, 32))):
        return Verdict(doubled[1], "nothing says whether that is the size of a warp")
    adapts = first.get((Says.ADAPTS, 64))
    return Verdict(adapts[1] if adapts and not narrow else None)
