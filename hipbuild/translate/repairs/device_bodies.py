"""nvcc's host pass does not instantiate the body of a template that is for the device alone.

Such a body may use what is declared only under `__CUDA_ARCH__`. Macros can hide a function's
execution space, so the rewrite leaves it to the compiler, and changes no function of the host's.
"""

from __future__ import annotations

from collections.abc import Iterator

from hipbuild.translate import declarations
from hipbuild.translate.lexer import Source
from hipbuild.translate.repairs.model import Change, Place, insert

_START, _END = b"HIPBUILD_UNLESS_DEVICE_ONLY", b"HIPBUILD_END_UNLESS"


def leave_out(place: Place) -> Iterator[Change]:
    """Keep the host pass out of the function that holds a place, if only the device has that."""
    source, token = place
    body = not source.directive_at(token.start) and declarations.function(source, token.start)
    if not body:
        return
    words = {token.text for token in declarations.without_templates(body.head)}
    # The host pass needs a body that gives a type, or that may give a constant.
    is_needed = b"constexpr" in words or (b"auto" in words and b"->" not in words)
    if not is_needed and _START not in words and (end := _end(source, body.brace.start)):
        yield insert(source, body.brace.start, b" %s " % _START)
        yield insert(source, end, b" " + _END)


def _end(source: Source, start: int) -> int | None:
    """Return where a block ends, unless that depends on the preprocessor."""
    depth = 0
    branches: list[int] = []
    for token in source.after(start):
        if not (line := source.directive_at(token.start)):
            depth += (token.text == b"{") - (token.text == b"}")
            if not depth:
                return None if branches else token.end
        elif token.end == line.body and line.name.startswith(b"if"):
            branches.append(depth)
        elif token.end == line.body and line.name.startswith((b"el", b"endif")):
            if branches[-1:] != [depth]:
                return None
            if line.name == b"endif":
                branches.pop()
    return None
