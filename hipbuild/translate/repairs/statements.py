"""Variables, statements and pragmas that only nvcc accepts."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from hipbuild.translate import pragmas
from hipbuild.translate.declarations import statement
from hipbuild.translate.repairs.model import Change, Fault, Table
from hipbuild.translate.rules import Edit

_CLAMPED = b"HIPBUILD_CLAMPED"


def _skip_constructor(fault: Fault) -> Iterator[Change]:
    """nvcc runs no constructor for a __shared__ variable.

    The declaration stays, as that of a pointer, to supply the type and the alignment.
    """
    source, name = fault.place
    rest = list(statement(source.after(name.end)))
    end = next(source.after(rest[-1].end if rest else name.end), None)
    is_plain = source.next_text(name) in (b"[", b",", b";") and all(t.text != b"=" for t in rest)
    if is_plain and end and end.text == b";":
        yield source, Edit(name.start, name.end, b"HIPBUILD_SHARED_TYPE(%s)" % name.text)
        yield source, Edit(end.end, end.end, b" HIPBUILD_SHARED_STORAGE(%s)" % name.text)


def _drop_device(fault: Fault) -> Iterator[Change]:
    """__shared__ may come with a redundant __device__."""
    source, token = fault.place
    tokens = [*statement(source.before(token.start)), *statement(source.after(token.start))]
    if any(other.text == b"__shared__" for other in tokens):
        for other in tokens:
            if other.text == b"__device__":
                yield source, Edit(other.start, other.end, b"")


def _use_own_warp_size(fault: Fault) -> Iterator[Change]:
    """CUDA only declares `warpSize`, so a project may define it, and then gets its own value."""
    for source in fault.sources() if not fault.noted("previous") else ():
        for name in source.find({b"hipbuild_warpSize"}):
            yield source, Edit(name.start, name.end, b"hipbuild_own_warpSize")


def _use_built_in_warp_size(fault: Fault) -> Iterator[Change]:
    """This use comes before the project's definition."""
    source, name = fault.place
    yield source, Edit(name.start, name.end, b"hipbuild_warpSize")


def _drop_unroll(fault: Fault) -> Iterator[Change]:
    """nvcc ignores an unroll pragma that has no loop, comes twice or has a negative count."""
    source, token = fault.place
    lacks_loop = fault.message.startswith("expected a for")
    offset = next(source.before(token.start), token).start if lacks_loop else token.start
    line = source.directive_at(offset)
    if line and source.code[line.body : line.end].split(b"(")[0].split()[:1] == [b"unroll"]:
        yield source, Edit(line.start, line.end, b"")


def _unroll_by_macro(fault: Fault) -> Iterator[Change]:
    """A macro stands for `#pragma unroll`: the count follows it, or no loop does."""
    source, token = fault.place
    macro = next(source.before(token.start), None)
    if macro and macro.kind == "name" and not source.directive_at(macro.start):
        line = source.position(macro.start)[0]
        previous = next(source.before(macro.start), None)
        if previous and source.position(previous.start)[0] < line:
            rest = source.code[macro.end : source.offset(line + 1, 1)]
            has_count = bool(rest.strip()) and not set(rest) & set(b";{")
            yield source, Edit(macro.start, macro.end, b"#pragma unroll " * has_count)


def _embed_pragma(fault: Fault) -> Iterator[Change]:
    """nvcc's preprocessor passes on a pragma in a macro's arguments."""
    source, token = fault.place
    if line := source.directive_at(token.start):
        yield source, pragmas.as_operator(source, line.start, line.body, line.end)


def _drop_struct(fault: Fault) -> Iterator[Change]:
    """float2 and its kin are structures in CUDA, and aliases here."""
    source, name = fault.place
    keyword = next(source.before(name.start), name)
    if keyword.text == b"struct" and source.next_text(name) not in (b"{", b":"):
        is_declaration = source.next_text(name) == b";"
        yield source, Edit(keyword.start, name.end if is_declaration else keyword.end, b"")


def _scope_case(fault: Fault) -> Iterator[Change]:
    """nvcc lets a switch jump past a variable's initialisation, so end its scope at the label."""
    source, label = fault.place
    for variable in (token for other, token in fault.noted() if other is source):
        between = [token.text for token in source.after(variable.end, label.start)]
        depths = list(itertools.accumulate((text == b"{") - (text == b"}") for text in between))
        outermost = {text for text, depth in zip(between, depths, strict=True) if not depth}
        if depths and min(depths) == depths[-1] == 0 and not outermost & {b"case", b"default"}:
            start = [variable, *statement(source.before(variable.start), b":")][-1].start
            # The names keep the edits for two variables apart.
            yield source, Edit(start, start, b"{ /* %s */ " % variable.text)
            yield source, Edit(label.start, label.start, b"/* %s */ } " % variable.text)


def _clamp_shift(fault: Fault) -> Iterator[Change]:
    """clang makes nonsense of a constant count that is too large, before the IR can be clamped."""
    source, token = fault.place
    if token.text in (b"<<", b">>", b"<<=", b">>=") and source.next_text(token) != _CLAMPED:
        yield source, Edit(token.start, token.end, b"%s %s %s" % (token.text, _CLAMPED, token.text))


_VECTOR = r"'(u?(char|short|int|long|longlong)|float|double)[1-4]'"
REPAIRS: Table = (
    (r"^initialization is not supported for __shared__ variables", _skip_constructor),
    (r"are not allowed on non-static local variables", _drop_device),
    (r"^re(definition|declaration) of 'hipbuild_warpSize'", _use_own_warp_size),
    (r"^use of undeclared identifier 'hipbuild_own_warpSize'", _use_built_in_warp_size),
    (r"#pragma unroll|^invalid value .* must be positive", _drop_unroll),
    (r"^expected a for.* '#pragma unroll'", _unroll_by_macro),
    (r"^embedding a #pragma directive within macro arguments", _embed_pragma),
    (rf"{_VECTOR} (cannot be referenced with|conflicts with type alias)", _drop_struct),
    (r"^cannot jump from switch statement", _scope_case),
    (r"^shift count (>= width of type|is negative)", _clamp_shift),
)
