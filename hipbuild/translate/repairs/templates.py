"""Templates that nvcc reads later, or more loosely, than the standard allows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipbuild.translate import declarations
from hipbuild.translate.declarations import bracketed, statement
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.repairs.model import Change, Fault, Place, Table, insert

_LATER = b"HIPBUILD_LATER"


def _add_typename(fault: Fault) -> Iterator[Change]:
    source, name = fault.place
    start = declarations.name_start(source, name)
    if next(source.before(start), name).text != b"typename":
        yield insert(source, start, b"typename ")


def _add_template(fault: Fault) -> Iterator[Change]:
    source, first = fault.place
    name = re.findall(r"'(?:.*::)?(\w+)(?:<.*>)?'", fault.message.partition("keyword")[2])
    for token in statement(source.after(first.start)):
        if [token.text.decode("latin-1")] == name and source.next_text(token) == b"<":
            if source.previous_text(token) in (b".", b"->", b"::"):
                yield insert(source, token.start, b"template ")
            return


def _add_this(fault: Fault) -> Iterator[Change]:
    """nvcc looks for a function in the base classes that depend on a template's arguments."""
    source, name = fault.place
    if source.previous_text(name) != b"->":
        yield insert(source, name.start, b"this->")


def _add_this_if_member(fault: Fault) -> Iterator[Change]:
    """If no argument's type depends on the template's, clang does not look at the bases at all."""
    source, name = fault.place
    if source.next_text(name) == b"(" and _is_in_template(fault.place):
        outer = declarations.blocks(source, name.start)
        may_inherit = any(word.text in (b":", b"::") for block in outer for word in block.head)
        places = (Place(one, token) for one in fault.sources() for token in one.find({name.text}))
        if may_inherit and any(map(_is_method, places)):
            yield from _add_this(fault)


def _is_method(place: Place) -> bool:
    source, name = place
    outer = declarations.blocks(source, name.start) if source.next_text(name) == b"(" else []
    return bool(outer) and outer[-1].is_class


def _is_in_template(place: Place) -> bool:
    outer = declarations.blocks(place.source, place.token.start)
    return any(word.text == b"template" for block in outer for word in block.head)


def _defer_operand(fault: Fault) -> Iterator[Change]:
    """nvcc lets a template use a pointer or a reference to a type that is completed later."""
    source, token = fault.place
    if not _is_in_template(fault.place):
        return
    end = token.start if token.text in (b".", b"->", b"+", b"-") else _subscript(source, token)
    start = declarations.operand_start(source, end)
    if start < end and next(source.after(start)).text != _LATER:
        yield insert(source, start, b" %s(" % _LATER)
        yield insert(source, end, b")")


def _subscript(source: Source, token: Token) -> int:
    """Return where the first subscript from a token on starts."""
    tokens = statement(source.after(token.start))
    for other in tokens:
        if other.text == b"[":
            return other.start
        if other.text == b"(":
            bracketed(other, tokens)
    return token.start


def _declare_first(fault: Fault) -> Iterator[Change]:
    """Put a prototype of a function in front of the template that calls it too early."""
    source, call = fault.place
    for function in fault.noted():
        prototype = _prototype(function)
        depth = sum(
            b.is_namespace for b in declarations.blocks(function.source, function.token.start)
        )
        outer = [block for block in declarations.blocks(source, call.start) if not block.is_linkage]
        if prototype and depth < len(outer) and outer[depth].head and prototype not in source.text:
            yield insert(source, outer[depth].head[0].start, prototype)


def _prototype(function: Place) -> bytes:
    """Return one line that declares a function, unless it has default arguments."""
    source, name = function
    rest = list(statement(source.after(name.start)))
    tokens = [*declarations.head(source, name.start), *rest]
    if any(token.text == b"=" for token in tokens) or source.directive_at(name.start):
        return b""
    return b"/* called early */ %s; " % source.spelling(tokens)


REPAIRS: Table = (
    (r"^missing 'typename' prior to dependent type", _add_typename),
    (r"^(missing|use) 'template' keyword", _add_template),
    (r"^explicit qualification required to use member", _add_this),
    (r"^use of undeclared identifier", _add_this_if_member),
    (
        r"^(member access into|(subscript of|arithmetic on a) pointer to( an)?) incomplete",
        _defer_operand,
    ),
    (r"^call to function .* neither visible in the template definition", _declare_first),
)
