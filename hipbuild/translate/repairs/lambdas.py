"""nvcc's traits that tell which execution spaces a lambda was written with.

clang keeps no trace of those in a lambda's type. So a file that asks has its lambdas marked, as
hipbuild/dialect/lambdas.h explains.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from hipbuild.translate import declarations
from hipbuild.translate.declarations import bracketed
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.repairs.model import Change, Fault, Table, insert
from hipbuild.translate.rules import Edit

_TRAITS = {
    b"__nv_is_extended_device_lambda_closure_type": b"HIPBUILD_IS_DEVICE_LAMBDA",
    b"__nv_is_extended_host_device_lambda_closure_type": b"HIPBUILD_IS_HOST_DEVICE_LAMBDA",
    b"__nv_is_extended_device_lambda_with_preserved_return_type": b"HIPBUILD_IS_TYPED_LAMBDA",
}
# Only a qualifier can stand between a lambda's captures and its parameters.
_QUALIFIED = re.compile(rb"\][\s\\]*(?=[A-Za-z_])")
_BEFORE_LAMBDA = {b"(", b",", b"=", b"{", b"?", b":", *declarations.BEFORE_EXPRESSION} - {b"delete"}
_SPECIFIERS = (b"mutable", b"constexpr", b"noexcept", b"__attribute__")


def _mark_all(fault: Fault) -> Iterator[Change]:
    for source in fault.sources():
        for token in source.find(_TRAITS):
            yield source, Edit(token.start, token.end, _TRAITS[token.text])
        for match in _QUALIFIED.finditer(source.code):
            yield from _mark(source, Token("punct", b"]", match.start(), match.start() + 1))


def _mark(source: Source, closing: Token) -> Iterator[Change]:
    earlier = declarations.before(source, closing.start)
    opening = bracketed(closing, earlier)[-1]
    previous = list(itertools.islice(earlier, 2))
    line = source.directive_at(closing.start)
    # A macro may stand for the start of a lambda.
    starts_macro = line and line.name == b"define" and len(previous) == 1
    if opening.text != b"[" or not (
        starts_macro or (previous and previous[0].text in _BEFORE_LAMBDA)
    ):
        return
    if source.next_text(opening) == b"[":  # An attribute
        return
    later = source.after(closing.end, line.end if line else None)
    qualifiers: list[Token] = []
    rest: list[bytes] = []
    for token in later:
        if not rest and token.kind == "name" and token.text not in _SPECIFIERS:
            qualifiers.append(token)
        else:
            rest.append(token.text)
            if token.text in (b"(", b"{"):
                bracketed(token, later)
            if token.text in (b"{", b";"):
                break
    is_called = rest[-1:] == [b"{"] and next(later, closing).text == b"("
    if qualifiers and not is_called:
        mark = b"HIPBUILD_LAMBDA(%d, %s) " % (b"->" in rest, source.spelling(qualifiers))
        yield insert(source, opening.start, mark)


REPAIRS: Table = ((r"'hipbuild_lambdas_are_unmarked'", _mark_all),)
