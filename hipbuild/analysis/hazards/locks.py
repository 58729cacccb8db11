"""Spin locks. `hipbuild check` points them out, since lanes in lockstep make them slow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from hipbuild.analysis import scopes
from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Finding, Rule

_CAUSE = "threads of one wave that contend for this spin lock have to take turns on AMD GPUs"
_REMEDY = "That is right but slow. An atomic operation is faster, or one thread for each block."

_CONSTANT = re.compile(
    rb"(?:\(\w+\))?-?(?:\d\w*|true|false|(?:\w+::)*(?:[A-Z][A-Z\d_]+|k[A-Z]\w*))"
)
_WHILE = re.compile(rb"\bwhile\s*(?=\()")
_LOOP_HEAD = re.compile(rb"(?:\bdo|\bwhile\s*\([^;{}]*\)|\bfor\s*\(\s*;\s*;\s*\))\s*\Z")
_RETRY = re.compile(rb"\s*(?:do\b|while\s*\([^()]*\))\s*\w+\s*=")
# What a loop that does nothing but wait may hold, beside its attempt.
_WAITING = re.compile(
    rb"\s*(?:else\s+)?(?:break|continue|return|\w*(?:sleep|fence)\w*\s*\(.*\))?\s*"
)
_THREAD = rb"(?:threadIdx\s*\.\s*x|t_?id|tx|thread_?(?:id|idx|index)|thread_rank\s*\(\s*\))"
_ONE_THREAD = re.compile(
    rb"\bif\s*\((?:[^|]*&&)?[\s(]*"
    rb"(?:(?:\w+\.)?%(t)s\s*==\s*0|0\s*==\s*%(t)s|!\s*%(t)s)u?\s*(?:\)|&&)" % {b"t": _THREAD},
    re.IGNORECASE,
)
_OTHERS_RETURN = re.compile(
    rb"\bif\s*\(\s*%s\s*(?:(?:!=|>)\s*0\s*)?(?:\|\|[^;{}]*)?\)[\s{]*return\b" % _THREAD,
    re.IGNORECASE,
)
_NEAR = 2000


def _attempt(source: Source, token: Token) -> Iterator[Finding]:
    following = next(source.after(token.end), None)
    if not following or following.text != b"(":
        return
    given = [b"".join(words) for words in scopes.arguments(source, following.end)]
    if token.text.startswith(b"atomic"):
        # A loop that retries with the value it last saw is lock-free, and some lane always wins.
        if len(given) < 2 or not _CONSTANT.fullmatch(given[1]):
            return
        if given[1:2] == given[2:] or (b"Or" in token.text and given[1] in (b"0", b"0u")):
            return  # It only reads.
        lock = given[0]
    elif source.previous_text(token) in (b".", b"->") and (
        token.text == b"test_and_set" or (given and _CONSTANT.fullmatch(given[0]))
    ):
        lock = scopes.statement_before(source, token.start).rpartition(b"(")[2]
    else:
        return
    loop = _loop_on_condition(source, token) or _loop_around(source, token)
    if not loop or _moves_on(loop, lock):
        return
    on_device = token.text.startswith(b"atomic") or scopes.is_device_code(source, token.start)
    if on_device and not _is_one_thread(source, token.start):
        yield Finding.at(source, token.start, "warp-lock", _CAUSE, _REMEDY)


def _loop_on_condition(source: Source, token: Token) -> bytes:
    """Return the loop whose condition holds the attempt, unless its body can give up."""
    code = source.code
    heads = list(_WHILE.finditer(code, max(0, token.start - 200), token.start))
    end = scopes.closing(source, heads[-1].end()) if heads else 0
    if end < token.end:
        return b""
    start, body = heads[-1].start(), next(source.after(end), None)
    if body and body.text == b"{":
        end = scopes.closing(source, body.start)
    else:
        end = code.find(b";", end, end + _NEAR) + 1
    before = next(source.before(start), None)
    if body and body.text == b";" and before and before.text == b"}":
        opening = next(scopes.openings(source, before.start), start)
        if next(source.before(opening), before).text == b"do":
            start = max(opening, start - _NEAR)
    return b"" if re.search(rb"\b(?:break|return|goto)\b", code[start:end]) else code[start:end]


def _loop_around(source: Source, token: Token) -> bytes:
    """Return the loop whose body is the attempt and nothing more, as in `do { ... } while`."""
    statement = scopes.statement_before(source, token.start)
    if _RETRY.match(statement):
        return statement + source.code[token.start : token.start + _NEAR].partition(b";")[0]
    opening = next(scopes.openings(source, token.start), 0)
    in_loop = _LOOP_HEAD.search(source.code, max(0, opening - 200), opening)
    if not in_loop or not re.search(rb"=|\bif\b", statement):
        return b""
    body = source.code[opening : scopes.closing(source, opening)]
    # With the work and the unlock inside the loop, the winner finishes while the others wait.
    others = [part for part in re.split(rb"[;{}]", body) if not _WAITING.fullmatch(part)]
    return (
        body if all(token.text in part or re.match(rb"\s*if\b", part) for part in others) else b""
    )


def _moves_on(loop: bytes, lock: bytes) -> bool:
    """Whether each turn tries another address, as an insertion into a hash table does."""
    changed = re.findall(rb"\b(\w+)\s*(?:[-+*^|&%]?=(?!=)|\+\+|--)|(?:\+\+|--)\s*(\w+)", loop)
    return not set(re.findall(rb"\w+", lock)).isdisjoint(a or b for a, b in changed)


def _is_one_thread(source: Source, offset: int) -> bool:
    body = scopes.function_head(source, offset)[0]
    blocks = takewhile(lambda opening: opening > body, scopes.openings(source, offset))
    heads = (scopes.statement_before(source, place) for place in (offset, *blocks))
    returned = _OTHERS_RETURN.search(source.code, max(body, offset - _NEAR), offset)
    return bool(returned) or any(map(_ONE_THREAD.search, heads))


RULES: dict[bytes, Rule] = dict.fromkeys(
    (
        *(
            b"atomic%s%s" % (name, scope)
            for name in (b"CAS", b"Exch", b"Or")
            for scope in (b"", b"_block", b"_system")
        ),
        b"exchange",
        b"test_and_set",
    ),
    _attempt,
)
