"""The warp mode `auto`: finds out from the source whether code was ported to 64-lane waves."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from typing import Literal, NamedTuple
from weakref import WeakSet

from hipbuild.translate.branches import Branches
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Finding, Rule

NARROW, WIDE = "warp-32", "warp-64"


class Decision(NamedTuple):
    mode: Literal["cuda", "native"]
    reason: str
    mixture: str | None


class _Sign(NamedTuple):
    code: str
    cause: str
    # For lower-case code. Each starts with a plain word, which makes the search fast.
    pattern: re.Pattern[bytes]


def _sign(code: str, cause: str, word: bytes, rest: bytes = b"") -> _Sign:
    return _Sign(code, cause, re.compile(word + rest))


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
# Code that shows only these still works with 32 lanes, so a sign of 32 lanes outweighs them.
_ADAPTABLE = (_OWN_64, _MASK_64, _WAVE_MACRO)

_SIGNS = (
    _sign(NARROW, "a warp size of 32", b"warp", _WIDTH % b"32"),
    _sign(NARROW, "a 32-bit lane mask", b"_sync", rb"\s*\(\s*" + _ALL_32),
    _sign(NARROW, "a 32-bit lane mask", b"full", rb"_?(?:warp_?)?(?:mask)?" + _VALUE % b"0xf{8}"),
    _sign(NARROW, _ARITHMETIC, b"threadidx", rb"\.x\s*" + _MODULO_32),
    _sign(NARROW, _ARITHMETIC, b"lane", _ASSIGNED + _MODULO_32),
    _sign(NARROW, _ARITHMETIC, b"warp", _ASSIGNED + rb"(?:/\s*32|>>\s*5)u?\b"),
    _sign(WIDE, _OWN_64, b"warp", _WIDTH % b"64"),
    _sign(WIDE, _OWN_64, b"wave", rb"(?:front)?" + _WIDTH % b"64"),
    _sign(WIDE, _OWN_64, b"__gfx9__", rb"[^\n]*\n\s*return 64;"),
    _sign(WIDE, _MASK_64, b"_sync", rb"\s*\(\s*" + _ALL_64),
    _sign(WIDE, _MASK_64, b"full", rb"_?(?:warp_?)?mask[ \t=({]+" + _ALL_64),
    _sign(WIDE, _WAVE_MACRO, b"__amdgcn_wavefront_size"),
    _sign(WIDE, "C10_WARP_SIZE", b"c10_warp_size", rb"\b"),
    _sign(WIDE, "PyTorch's warp_size()", b"cuda::warp_size", rb"\s*\("),
    _sign(WIDE, "PyTorch's warp reduction", b"cuda_utils::warpreduce"),
    _sign(WIDE, "a wave-wide ballot", b"__ballot64", rb"\b"),
    _sign(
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
    b"USE_ROCM USE_HIP __HIP__ __HIPCC__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __GFX9__ "
    b"__AMDGCN_WAVEFRONT_SIZE __AMDGCN_WAVEFRONT_SIZE__ __ballot64"
).split()

_searched: WeakSet[Source] = WeakSet()
_CONDITION = re.compile(r" \(if (\w+) is (not )?defined\)$")


def _signs(source: Source, token: Token) -> Iterator[tuple[int, str, str]]:
    lowered = source.code.lower()
    for sign in _SIGNS:
        for match in sign.pattern.finditer(lowered):
            yield match.start(), sign.code, sign.cause
    if token.text in _INTRINSICS:
        yield token.start, NARROW, _INTRINSIC


def _evidence(source: Source, token: Token) -> Iterator[Finding]:
    """Search the whole file at the first name that suggests it; report each kind of sign once."""
    if source in _searched:
        return
    _searched.add(source)
    branches = Branches(source)
    reported = set()
    for offset, code, cause in _signs(source, token):
        branch = branches.at(offset)
        if cause == _OWN_64 and branch.only_amd:
            cause = _AMD_64
        if branch.switch:
            cause += f" (if {branch.switch} is {'' if branch.switch_defined else 'not '}defined)"
        if not branch.dead and cause not in reported:
            reported.add(cause)
            yield Finding.at(source, offset, code, cause)


RULES: dict[bytes, Rule] = dict.fromkeys((*_INTRINSICS, *_HINTS), _evidence)


def decide(findings: Iterable[tuple[str, Finding]], macros: Container[str] = ()) -> Decision:
    """Choose the mode for the files that `findings` come from, given the names defined with -D."""
    seen: dict[str, str] = {}
    for path, finding in findings:
        if finding.code not in (NARROW, WIDE):
            continue
        condition = _CONDITION.search(finding.cause)
        if condition and (condition[1] in macros) == bool(condition[2]):
            continue
        cause = _CONDITION.sub("", finding.cause)
        if finding.code == NARROW:
            kind = "neutral" if cause == _INTRINSIC else "narrow"
        else:
            kind = "adaptable" if cause in _ADAPTABLE else "wide"
        seen.setdefault(kind, f"{path}:{finding.line} has {cause}")

    narrow, wide = seen.get("narrow"), seen.get("wide") or seen.get("adaptable")
    if not wide:
        return Decision("cuda", narrow or seen.get("neutral", ""), None)
    if not narrow:
        return Decision("native", wide, None)
    mixture = (
        f"the code assumes two warp widths: {narrow}, but {wide}. On GPUs with 64-lane waves one "
        "of them may compute wrong results. Check both places, then set HIPBUILD_WARP to cuda "
        "(32 lanes) or native (the hardware's width)."
    )
    if "wide" in seen:
        return Decision("native", wide, mixture)
    return Decision("cuda", narrow, mixture)
