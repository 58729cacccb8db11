"""Requests for more shared memory than an AMD GPU has.

CUDA gives a block over 48 KiB only through a function attribute, so that is all there is to read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from hipbuild.analysis import scopes
from hipbuild.analysis.constants import Value, evaluate
from hipbuild.rocm.targets import USUAL, family
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Finding, Rule

_SIZES = {
    name: size
    for size, names in {
        1: b"char unsignedchar bool int8_t uint8_t __nv_fp8_e4m3 __nv_fp8_e5m2",
        2: b"short unsignedshort int16_t uint16_t half __half nv_bfloat16 __nv_bfloat16",
        4: b"int unsigned unsignedint uint int32_t uint32_t float half2 __half2 __nv_bfloat162",
        8: b"long longlong unsignedlonglong size_t int64_t uint64_t double float2 int2 cuComplex",
        16: b"float4 int4 uint4 double2 cuDoubleComplex",
    }.items()
    for name in names.split()
}
_ASSIGNMENT = re.compile(rb"\s*(?:=(?!=)([^;]{0,300})|(?:[-+*/|]|<<|>>)=|\+\+|--)")
_DEFINE = re.compile(rb"#[ \t]*define[ \t]+\Z")
# Each name costs one search of the file.
_MAX_NAMES = 200


class _Constants:
    """The names that a file gives one value only."""

    def __init__(self, code: bytes) -> None:
        self._code = code
        self._values: dict[bytes, Value] = {}

    def lookup(self, name: bytes, argument: bytes | None) -> Value:
        if argument is not None:
            return _SIZES.get(argument.removeprefix(b"std::")) if name == b"sizeof" else None
        if name not in self._values and len(self._values) < _MAX_NAMES:
            self._values[name] = None  # So that a definition which names itself ends.
            if len(texts := set(self._definitions(name))) == 1:
                words = (token.text for token in Source(min(texts)).after(0))
                self._values[name] = evaluate(words, self.lookup)
        return self._values.get(name)

    def _definitions(self, name: bytes) -> Iterator[bytes]:
        """Yield each expression that is given to a name; an empty one for a change like `+=`."""
        word = re.escape(name)
        for use in re.finditer(rb"%s(?<!\w%s)\b" % (word, word), self._code):
            start, end = use.span()
            if _DEFINE.search(self._code, max(0, start - 40), start):
                yield self._code[end : end + 300].partition(b"\n")[0].strip()
            elif assignment := _ASSIGNMENT.match(self._code, end):
                yield (assignment[1] or b"").strip()


_constants: WeakKeyDictionary[Source, _Constants] = WeakKeyDictionary()


def _request(source: Source, token: Token) -> Iterator[Finding]:
    given = scopes.arguments(source, token.end)
    if len(given) < 2 or given[0] or source.previous_text(token) != b",":
        return
    if source not in _constants:
        _constants[source] = _Constants(source.code)
    size = evaluate(given[1], _constants[source].lookup)
    if size is None:
        yield Finding.at(
            source,
            token.start,
            "shared-memory-unknown",
            "this asks for large shared memory, "
            f"and most AMD GPUs have {USUAL.shared_memory // 1024} KiB for a block",
            "Keep the size within the device's sharedMemPerBlockOptin.",
        )
    elif size > USUAL.shared_memory:
        yield Finding.at(
            source,
            token.start,
            "shared-memory",
            f"this asks for {size} bytes of shared memory",
            "The launch will fail. Use smaller tiles, or size them by sharedMemPerBlockOptin.",
            subject=str(size),
        )


def for_targets(finding: Finding, targets: Sequence[str]) -> Finding | None:
    """Complete a finding with the limit that it passes. Translation itself knows no targets."""
    limit, target = min(
        ((family(name).shared_memory, f"{name} has") for name in targets),
        default=(USUAL.shared_memory, "most AMD GPUs have"),
    )
    cause = f"{finding.cause}, and {target} {limit} for a block"
    return finding._replace(cause=cause) if int(finding.subject) > limit else None


RULES: dict[bytes, Rule] = dict.fromkeys(
    (
        b"cudaFuncAttributeMaxDynamicSharedMemorySize",
        b"hipFuncAttributeMaxDynamicSharedMemorySize",
        b"CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
    ),
    _request,
)
