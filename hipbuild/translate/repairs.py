"""Rewrites for the loose C++ that nvcc accepts and clang refuses.

Telling such code from good code takes name lookup and types, often across files. So each rewrite
answers one of clang's errors, at the places that the error names, and good code is never touched.
A rewrite never repeats itself, which ends the cycle of compiling and repairing.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit


class Place(NamedTuple):
    source: Source
    token: Token


class Remark(NamedTuple):
    """An error or a note. It has no place if it is about a file that is not the project's."""

    message: str
    place: Place | None


Change = tuple[Source, Edit]
# Takes the place of an error, its message and its notes.
Repair = Callable[[Place, str, list[Remark]], Iterator[Change]]

# Macros of hipbuild/dialect/repairs.h, by which earlier repairs are also recognised.
_HOST = b"HIPBUILD_ALSO_HOST"
_DEVICE = b"HIPBUILD_ALSO_DEVICE"
_PREFERRED = b"HIPBUILD_PREFERRED"
_IF_CALLED = b"HIPBUILD_IF_CALLED"
_CLAMPED = b"HIPBUILD_CLAMPED"


def repair(error: Remark, notes: list[Remark]) -> Iterator[Change]:
    """Yield the edits that make clang read the code as nvcc does; none for a real mistake."""
    for pattern, function in _REPAIRS:
        if error.place and re.search(pattern, error.message):
            yield from function(error.place, error.message, notes)


def _merge_spaces(place: Place, message: str, notes: list[Remark]) -> Iterator[Change]:
    """nvcc gives a function the execution spaces of all its declarations together."""
    if notes and notes[0].place and "__global__" not in message:
        for declaration, space in itertools.product((place, notes[0].place), (_HOST, _DEVICE)):
            yield from _qualify(declaration, space)


def _match_space(place: Place, message: str, notes: list[Remark]) -> Iterator[Change]:
    """In nvcc a definition or an instantiation inherits the execution space of its declaration.

    clang does not say which that is, so the spaces are added one at a time.
    """
    if "out-of-line" in message or any("target attributes" in note.message for note in notes):
        yield from _qualify(place, _HOST if _DEVICE in _head(place) else _DEVICE)


def _match_destructor(place: Place, message: str, notes: list[Remark]) -> Iterator[Change]:
    """clang objects to the space of a destructor's definition only where it is called."""
    name = re.search(r"'~(\w*)", message)
    for source in {place.source, *(note.place.source for note in notes if note.place)}:
        for token in source.find({name[1].encode()} if name else ()):
            before = itertools.islice(source.before(token.start), 2)
            if [other.text for other in before] == [b"~", b"::"]:
                for space in (_HOST, _DEVICE):
                    yield from _qualify(Place(source, token), space)


def _prefer_own(place: Place, _: str, notes: list[Remark]) -> Iterator[Change]:
    """A function of the project's replaces one that HIP has and CUDA does not."""
    is_function = place.source.next_text(place.token) == b"("
    if is_function and notes and not notes[0].place:
        yield from _qualify(place, _PREFERRED)


def _compile_if_called(place: Place, *_: object) -> Iterator[Change]:
    """nvcc allows host calls in a __host__ __device__ function that no kernel reaches."""
    source = place.source
    before = source.before(place.token.start)
    space = next((token for token in before if token.text == b"__device__"), None)
    if space and source.next_text(space) not in (_IF_CALLED, b"("):
        yield source, Edit(space.end, space.end, b" " + _IF_CALLED)


def _skip_constructor(place: Place, *_: object) -> Iterator[Change]:
    """nvcc runs no constructor for a __shared__ variable.

    The declaration stays, as that of a pointer, to supply the type and the alignment.
    """
    source, name = place
    rest = list(_statement(source.after(name.end)))
    end = next(source.after(rest[-1].end if rest else name.end), None)
    is_plain = source.next_text(name) in (b"[", b",", b";") and all(t.text != b"=" for t in rest)
    if is_plain and end and end.text == b";":
        yield source, Edit(name.start, name.end, b"HIPBUILD_SHARED_TYPE(%s)" % name.text)
        yield source, Edit(end.end, end.end, b" HIPBUILD_SHARED_STORAGE(%s)" % name.text)


def _drop_device(place: Place, *_: object) -> Iterator[Change]:
    """__shared__ may come with a redundant __device__."""
    source, token = place
    tokens = [*_statement(source.before(token.start)), *_statement(source.after(token.start))]
    if any(other.text == b"__shared__" for other in tokens):
        for other in tokens:
            if other.text == b"__device__":
                yield source, Edit(other.start, other.end, b"")


def _drop_unroll(place: Place, message: str, _: list[Remark]) -> Iterator[Change]:
    """nvcc ignores an unroll pragma that has no loop, comes twice or has a negative count."""
    source, token = place
    lacks_loop = message.startswith("expected a for")
    offset = next(source.before(token.start), token).start if lacks_loop else token.start
    line = source.directive_at(offset)
    if line and source.code[line.body : line.end].split(b"(")[0].split()[:1] == [b"unroll"]:
        yield source, Edit(line.start, line.end, b"")


def _drop_struct(place: Place, *_: object) -> Iterator[Change]:
    """float2 and its kin are structures in CUDA, and aliases here."""
    source, name = place
    keyword = next(source.before(name.start), name)
    if keyword.text == b"struct" and source.next_text(name) not in (b"{", b":"):
        is_declaration = source.next_text(name) == b";"
        yield source, Edit(keyword.start, name.end if is_declaration else keyword.end, b"")


def _scope_case(place: Place, _: str, notes: list[Remark]) -> Iterator[Change]:
    """nvcc lets a switch jump past a variable's initialisation, so end its scope at the label."""
    source, label = place
    places = (note.place for note in notes if note.place)
    for variable in (token for other, token in places if other is source):
        between = [token.text for token in source.after(variable.end, label.start)]
        depths = list(itertools.accumulate((text == b"{") - (text == b"}") for text in between))
        outermost = {text for text, depth in zip(between, depths, strict=True) if not depth}
        if depths and min(depths) == depths[-1] == 0 and not outermost & {b"case", b"default"}:
            start = [variable, *_statement(source.before(variable.start), b":")][-1].start
            # The names keep the edits for two variables apart.
            yield source, Edit(start, start, b"{ /* %s */ " % variable.text)
            yield source, Edit(label.start, label.start, b"/* %s */ } " % variable.text)


def _clamp_shift(place: Place, message: str, notes: list[Remark]) -> Iterator[Change]:
    """clang makes nonsense of a constant count that is too large, before the IR can be clamped."""
    source, token = place
    if token.text in (b"<<", b">>", b"<<=", b">>=") and source.next_text(token) != _CLAMPED:
        yield source, Edit(token.start, token.end, b"%s %s %s" % (token.text, _CLAMPED, token.text))


def _statement(tokens: Iterator[Token], *stops: bytes) -> Iterator[Token]:
    return itertools.takewhile(lambda token: token.text not in (b";", b"{", b"}", *stops), tokens)


def _head(place: Place) -> list[bytes]:
    """Return the tokens of a declaration that come before its name."""
    return [token.text for token in _statement(place.source.before(place.token.start))]


def _qualify(place: Place, qualifier: bytes) -> Iterator[Change]:
    """Put a qualifier in front of a function's name, with its scopes."""
    if qualifier in _head(place):
        return
    start = place.token.start
    tokens = _statement(place.source.before(start))
    for token in tokens:
        if token.text == b"~":
            start = token.start
            continue
        if token.text != b"::":
            break
        depth = 0
        for part in tokens:
            depth += part.text.count(b">") - part.text.count(b"<")
            start = part.start
            if not depth and part.kind == "name":
                break
    yield place.source, Edit(start, start, qualifier + b" ")


_VECTOR = r"'(u?(char|short|int|long|longlong)|float|double)[1-4]'"
_REPAIRS: tuple[tuple[str, Repair], ...] = (
    (r"__ function .* cannot overload __", _merge_spaces),
    (r"^out-of-line definition of .* does not match any declaration", _match_space),
    (r"^explicit instantiation of .* does not refer to a function template", _match_space),
    (r"^no function template matches function template specialization", _match_space),
    (r"^reference to __host__ function '~", _match_destructor),
    (r"^redefinition of|cannot overload __|^static declaration of|differ only in", _prefer_own),
    (r"^reference to __host__ function .* in __host__ __device__ function", _compile_if_called),
    (r"^initialization is not supported for __shared__ variables", _skip_constructor),
    (r"are not allowed on non-static local variables", _drop_device),
    (r"#pragma unroll|^invalid value .* must be positive", _drop_unroll),
    (rf"{_VECTOR} (cannot be referenced with|conflicts with type alias)", _drop_struct),
    (r"^cannot jump from switch statement", _scope_case),
    (r"^shift count (>= width of type|is negative)", _clamp_shift),
)
