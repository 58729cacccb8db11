"""Gives users' files the warp that the mode asks for, while ROCm's own headers keep the wave.

The names here exist in HIP with the hardware's width. What they become is defined in
hipbuild/warp.h. Declarations are renamed along with uses, so a project's own overloads, macros and
variables keep their effect.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit, Rule

_WAVE_WIDE_FUNCTIONS = (
    b"__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all __fns "
    b"__lane_id __lanemask_eq __lanemask_lt __lanemask_gt"
).split()


def restore(text: bytes) -> bytes:
    """Give the shuffles and ballots in translated text their own names again."""
    for name in (b"__shfl", b"__ballot"):
        text = text.replace(_ours(name), name)
    return text


def _ours(function: bytes) -> bytes:
    return b"hipbuild" + function[1:]


def _function(source: Source, token: Token) -> Iterator[Edit]:
    # `__shfl ## suffix` builds another name, most likely one of the *_sync functions.
    if source.next_text(token) != b"##":
        yield Edit(token.start, token.end, _ours(token.text))


def _warp_size(source: Source, token: Token) -> Iterator[Edit]:
    after = [other.text for other in islice(source.after(token.end), 2)]
    before = [other.text for other in islice(source.before(token.start), 2)]
    # A function of this name may be shared with untranslated files, or belong to a library.
    is_function = after in ([b"(", b")"], [b"(", b"void"])
    is_member_pointer = before in ([b"::", b"cudaDeviceProp"], [b"::", b"hipDeviceProp_t"])
    if not (is_function or is_member_pointer):
        yield Edit(token.start, token.end, b"hipbuild_warpSize")


RULES: dict[bytes, Rule] = {
    b"warpSize": _warp_size,
    **dict.fromkeys(_WAVE_WIDE_FUNCTIONS, _function),
}

RENAMES: dict[bytes, bytes] = {
    # Recent compilers no longer define these, and `#if` would silently read them as 0.
    b"__AMDGCN_WAVEFRONT_SIZE": b"HIPBUILD_WARP_SIZE",
    b"__AMDGCN_WAVEFRONT_SIZE__": b"HIPBUILD_WARP_SIZE",
}
