"""What a program opens or compiles while it runs, out of the reach of any build."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipbuild import components
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Finding, Rule

_LIBRARIES = components.either(one.opened_as for one in components.ALL).encode()
LINK_NAME = re.compile(_LIBRARIES)
# The whole of a string, so that a message which mentions a library does not count.
_FILE_NAME = re.compile(rb"""lib(?<=["'/]lib)(%s)(?:\.so[\w.%%{}*]*)?["']""" % _LIBRARIES)
_KERNEL = re.compile(rb'__global__(?:[\s"]|\\n)+(?:void|static|inline|__launch_bounds__)\b')
_PTX = re.compile(rb"\.target\s+sm_\d")
_STRINGS = re.compile(rb'"[\0"\s]*')

_UNTRANSLATED = (
    "hipRTC compiles it as it is: warps may have 64 lanes, __CUDA_ARCH__ is undefined, and CUDA's\n"
    "headers and PTX are missing. Move it to a .cu file, or make sure that it is valid HIP."
)


def opened_by_name(source: Source, offset: int, library: bytes) -> Finding:
    return Finding.at(
        source,
        offset,
        "library-by-name",
        f"lib{library.decode()} is looked for by name at run time, and AMD systems do not have it",
        "Link to the library instead, or open ROCm's and look up its own function names.",
    )


def libraries_in(source: Source, start: int, end: int) -> Iterator[Finding]:
    """Look for a library's file name in the string at `start:end`, quotes included."""
    for match in _FILE_NAME.finditer(source.text, start, end):
        before = source.text[max(start, match.start() - 300) : match.start()]
        if b" " not in re.split(rb"[\"']", before)[-1]:
            yield opened_by_name(source, match.start(), match[1])


def programs_in(source: Source, start: int, end: int) -> Iterator[Finding]:
    """Look for a kernel in the string at `start:end`."""
    if _KERNEL.search(source.text, start, end):
        cause = "the CUDA source in this string is not translated"
        yield Finding.at(source, start, "runtime-source", cause, _UNTRANSLATED)
    elif _PTX.search(source.text, start, end):
        cause = "this string holds a PTX module, which AMD GPUs cannot load"
        yield Finding.at(source, start, "runtime-source", cause, "Write it as a CUDA kernel.")


def in_strings(source: Source) -> Iterator[Finding]:
    """No identifier leads to these, so they are searched for by their fixed first letters."""
    places = (
        match.start()
        for pattern in (_FILE_NAME, _KERNEL, _PTX)
        for match in pattern.finditer(source.text)
    )
    if any(source.code[place] == 0 for place in places):
        for strings in _STRINGS.finditer(source.code):
            start, end = strings.start(), strings.start() + len(strings[0].rstrip())
            yield from libraries_in(source, start, end)
            yield from programs_in(source, start, end)


def _program(source: Source, token: Token) -> Iterator[Finding]:
    if source.next_text(token) == b"(" and source.previous_text(token) != b"nvrtcResult":
        cause = "the CUDA source that is given to NVRTC is not translated"
        yield Finding.at(source, token.start, "runtime-source", cause, _UNTRANSLATED)


RULES: dict[bytes, Rule] = {b"nvrtcCreateProgram": _program}
