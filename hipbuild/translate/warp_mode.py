"""The warp mode `auto`: finds out from the source whether code was ported to 64-lane waves."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from hipbuild.translate.branches import Branches
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Finding, Rule

NARROW, WIDE = "warp-32", "warp-64"


class Evidence(NamedTuple):
    path: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line} has {self.cause}"


class Mixture(NamedTuple):
    narrow: Evidence
    wide: Evidence


class Decision(NamedTuple):
    mode: Literal["cuda", "native"]
    reason: str
    mixture: Mixture | None


class _Sign(NamedTuple):
    code: str
    cause: str
    # In lower-case code: a plain word, which is quick to find, and a pattern for what follows it.
    word: bytes
    rest: bytes = b""


_VALUE = rb"(?:[ \t]*[={(][ \t]*|[ \t]+)%s[ul]*\b(?![ \t]*[-+*/.?<>])"
_WIDTH = rb"_?(?:size|width|threads|sz)_*" + _VALUE
_ASSIGNED = rb"\w{0,20}\s*=[^;,\n]{1,80}?"
_MODULO_32 = rb"(?:%\s*32|&\s*(?:31|0x1f))u?\b"
_ALL_32, _ALL_64 = rb"0xf{8}u?\b", rb"(?:0xf{16}[ul]*|~0u?ll?u?)\b"

_ARITHMETIC = "arithmetic on 32 lanes"
_OWN_64 = "a warp size of 64"
_AMD_64 = "a warp size of 64 for AMD"
_MASK_64 = "a 64-bit lane mask"
_WAVE_MACRO = "__AMDGCN_WAVEFRONT_SIZE"
_INTRINSIC = "a warp intrinsic"
# These also occur in code written for 32 lanes, so a sign of 32 lanes outweighs them.
_ADAPTABLE = (_OWN_64, _MASK_64, _WAVE_MACRO)

_SIGNS = (
    _Sign(NARROW, "a warp size of 32", b"warp", _WIDTH % b"32"),
    _Sign(NARROW, "a 32-bit lane mask", b"_sync", rb"\s*\(\s*" + _ALL_32),
    _Sign(NARROW, "a 32-bit lane mask", b"full", rb"_?(?:warp_?)?(?:mask)?" + _VALUE % b"0xf{8}"),
    _Sign(NARROW, _ARITHMETIC, b"threadidx", rb"\.x\s*" + _MODULO_32),
    _Sign(NARROW, _ARITHMETIC, b"lane", _ASSIGNED + _MODULO_32),
    _Sign(NARROW, _ARITHMETIC, b"warp", _ASSIGNED + rb"(?:/\s*32|>>\s*5)u?\b"),
    _Sign(WIDE, _OWN_64, b"warp", _WIDTH % b"64"),
    _Sign(WIDE, _OWN_64, b"wave", rb"(?:front)?" + _WIDTH % b"64"),
    _Sign(WIDE, _OWN_64, b"__gfx9__", rb"[^\n]*\n\s*return 64;"),
    _Sign(WIDE, _MASK_64, b"_sync", rb"\s*\(\s*" + _ALL_64),
    _Sign(WIDE, _MASK_64, b"full", rb"_?(?:warp_?)?mask[ \t=({]+" + _ALL_64),
    _Sign(WIDE, _WAVE_MACRO, b"__amdgcn_wavefront_size"),
    _Sign(WIDE, "C10_WARP_SIZE", b"c10_warp_size", rb"\b"),
    _Sign(WIDE, "PyTorch's warp_size()", b"cuda::warp_size", rb"\s*\("),
    _Sign(WIDE, "PyTorch's warp reduction", b"cuda_utils::warpreduce"),
    _Sign(WIDE, "PyTorch's wave-wide atomic", b"opportunistic_fastatomicadd"),
    _Sign(WIDE, "a wave-wide ballot", b"__ballot64", rb"\b"),
    _Sign(
        WIDE,
        "a wave-wide builtin",
        b"__builtin_amdgcn_",
        rb"(?:ballot_w64|mbcnt_hi|wavefrontsize|readlane|mfma|ds_b?permute)",
    ),
)

_INTRINSICS = frozenset(
    b"warpSize __shfl __shfl_up __shfl_down __shfl_xor __ballot __activemask __shfl_sync "
    b"__shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync __all_sync "
    b"__match_any_sync __match_all_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync "
    b"__reduce_and_sync __reduce_or_sync __reduce_xor_sync WarpReduce WarpScan "
    b"coalesced_threads tiled_partition".split()
)
# A file with none of these names and no intrinsic is not searched.
_HINTS = (
    b"WARP_SIZE WARPSIZE kWarpSize warp_size FULL_MASK C10_WARP_SIZE WarpReduceSum WarpReduceMax "
    b"opportunistic_fastAtomicAdd "
    b"USE_ROCM USE_HIP __HIP__ __HIPCC__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __GFX9__ "
    b"__AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ __ballot64"
).split()


class _Witness:
    """Reports each kind of sign in one file once, unless an AMD build skips its branch.

    If that depends on a project's switch, the finding's subject is `NAME` or `!NAME`.
    """

    def __init__(self, source: Source) -> None:
        self._branches = Branches(source)
        self._reported: set[tuple[str, str]] = set()

    def report(self, source: Source, offset: int, code: str, cause: str) -> Iterator[Finding]:
        if (cause, "") in self._reported and cause != _OWN_64:
            return
        branch = self._branches.at(offset)
        if cause == _OWN_64 and branch.only_amd:
            cause = _AMD_64
        switch = branch.switch and ("" if branch.switch_defined else "!") + branch.switch
        if not branch.dead and (cause, switch) not in self._reported:
            self._reported.add((cause, switch))
            yield Finding.at(source, offset, code, cause, subject=switch)


_witnesses: WeakKeyDictionary[Source, _Witness] = WeakKeyDictionary()


def _evidence(source: Source, token: Token) -> Iterator[Finding]:
    witness = _witnesses.get(source)
    if witness is None:
        witness = _witnesses[source] = _Witness(source)
        lowered = source.code.lower()
        for sign in _SIGNS:
            if (first := lowered.find(sign.word)) >= 0:
                for match in re.compile(sign.word + sign.rest).finditer(lowered, first):
                    yield from witness.report(source, match.start(), sign.code, sign.cause)
    if token.text in _INTRINSICS:
        yield from witness.report(source, token.start, NARROW, _INTRINSIC)


RULES: dict[bytes, Rule] = dict.fromkeys((*_INTRINSICS, *_HINTS), _evidence)


def decide(findings: Iterable[tuple[str, Finding]], macros: Container[str] = ()) -> Decision:
    """Choose the mode for the files that `findings` come from, given the names defined with -D."""
    seen: dict[str, Evidence] = {}
    for path, (code, line, _, cause, _, switch) in findings:
        is_skipped = switch and (switch.lstrip("!") in macros) == switch.startswith("!")
        if code not in (NARROW, WIDE) or is_skipped:
            continue
        if code == NARROW:
            kind = "neutral" if cause == _INTRINSIC else "narrow"
        else:
            kind = "adaptable" if cause in _ADAPTABLE else "wide"
        seen.setdefault(kind, Evidence(path, line, cause))

    narrow, wide = seen.get("narrow"), seen.get("wide") or seen.get("adaptable")
    if not wide:
        return Decision("cuda", str(narrow or seen.get("neutral") or ""), None)
    if not narrow:
        return Decision("native", str(wide), None)
    if "wide" in seen:
        return Decision("native", str(wide), Mixture(narrow, wide))
    return Decision("cuda", str(narrow), Mixture(narrow, wide))
