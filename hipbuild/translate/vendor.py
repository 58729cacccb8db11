"""The macros by which code can tell that it is compiled for AMD, and hiding them from it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hipbuild.translate.lexer import Source
from hipbuild.translate.rules import Edit, apply

_PREFIX = b"HIPBUILD_HIDDEN_"
_MACROS = (
    rb"__HIP(?:CC)?__|__HIP(?:CC_RTC|_(?:PLATFORM_\w+|DEVICE_COMPILE|ARCH_\w+|CLANG_ONLY|ROCclr))__"
    rb"|HIP_VERSION\w*|ROCM_VERSION\w*|__AMD(?:GCN|GPU)?__|__AMDGCN_\w+|__amdgcn_\w+__"
    # The last is what the translator makes of __AMDGCN_WAVEFRONT_SIZE.
    rb"|__gfx\d\w+__|__GFX\d+__|HIPBUILD_WARP_SIZE"
)
_QUESTIONS = (
    rb"(?<=__has_builtin\()__builtin_amdgcn_\w+|(?<=__has_include\(<)(?:hip|roc)\w*(?=[-/])"
)
_MAY_SHOW = re.compile(rb"HIP|ROCM|__AMD|amdgcn|__gfx|__GFX|<hip|<roc")

# A project's own switch for its port, given with -D.
_SWITCH = re.compile(
    r"_*(?:\w+_)?(?:USE|WITH|HAVE|HAS|ENABLE|BUILD)_(?:ROCM|HIP|AMD_?GPU)_*"
    r"|(?:\w+_)?(?:ROCM|HIP)_(?:ENABLED|BUILD|BACKEND|SUPPORT|FOUND)|ROCM|HIP"
    r"|__HIP_PLATFORM_(?:AMD|HCC)__"
)


def is_switch(name: str) -> bool:
    return bool(_SWITCH.fullmatch(name))


def is_mentioned(text: bytes, others: Sequence[str] = ()) -> bool:
    """Whether a file may be compiled otherwise for AMD's sake. It errs towards yes."""
    if not _MAY_SHOW.search(text):
        return False
    source = Source(text)
    lines = b"\n".join(source.code[line.body : line.end] for line in source.directives)
    words = set(re.findall(r"\w+", lines.decode("latin-1")))
    return bool(_shown(others).search(lines)) or any(map(is_switch, words))


def hide(text: bytes, others: Sequence[str] = ()) -> bytes:
    """Rename AMD's macros, and any others, where the preprocessor would test them."""
    source, shown = Source(text), _shown(others)
    lines = (line for line in source.directives if not line.name.startswith(b"include"))
    found = (match for line in lines for match in shown.finditer(source.code, line.body, line.end))
    # In a macro's body, the wave's size is a value that is wanted, and is then that of a warp.
    return apply(
        source,
        (
            Edit(match.start(), match.start(), _PREFIX)
            for match in found
            if match[0] != b"HIPBUILD_WARP_SIZE" or _is_test(source, match.start())
        ),
    )


def _shown(others: Sequence[str]) -> re.Pattern[bytes]:
    return re.compile(rb"\b(?:%s)\b" % b"|".join([_MACROS, _QUESTIONS, *map(str.encode, others)]))


def _is_test(source: Source, offset: int) -> bool:
    before = [token.text for _, token in zip(range(2), source.before(offset), strict=False)]
    return any(word in (b"defined", b"ifdef", b"ifndef") for word in before)
