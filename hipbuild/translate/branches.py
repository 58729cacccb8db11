"""Which preprocessor branches of a file are for AMD, whatever the command line.

Translations are cached by content alone, so a branch that hangs on a switch such as USE_ROCM is
answered with that switch. `conditions` answers for one build, whose macros are known.
"""

from __future__ import annotations

import bisect
import re
from typing import NamedTuple

from hipbuild.translate.lexer import Source

_ON_AMD = re.compile(
    rb"__HIP(CC)?__|__HIP_PLATFORM_(AMD|HCC)__|__HIP_DEVICE_COMPILE__|__AMDG(CN|PU)__"
    rb"|__AMDGCN_WAVEFRONT_SIZE(__)?|__GFX9__|__gfx9\w+__"
)
_NOT_ON_AMD = re.compile(rb"0|__HIP_PLATFORM_NV(IDIA|CC)__")
# A project's own switch for its port, such as USE_ROCM. Only the command line can tell its state.
_SWITCH = re.compile(rb"(?:\w*_)?(?:ROCM|HIP|AMD)(?:_(?!H(?:PP)?_*$)\w*)?")
_OPERAND = re.compile(rb"[\s(]*(!?)[\s(]*(?:defined\b)?[\s(]*(\w+)[\s)]*")


class Branch(NamedTuple):
    """What is known about a place. Where conditions say nothing of AMD, it is the default."""

    dead: bool = False
    only_amd: bool = False
    switch: str = ""
    switch_defined: bool = False

    def within(self, outer: Branch) -> Branch:
        switched = self if self.switch else outer
        return switched._replace(
            dead=self.dead or outer.dead, only_amd=self.only_amd or outer.only_amd
        )


_TAKEN, _DEAD, _UNKNOWN = Branch(only_amd=True), Branch(dead=True), Branch()


def _negated(branch: Branch) -> Branch:
    if branch.switch:
        defined = not branch.switch_defined
        return Branch(only_amd=defined, switch=branch.switch, switch_defined=defined)
    return _DEAD if branch == _TAKEN else _UNKNOWN


def _operand(text: bytes, defined: set[bytes]) -> Branch:
    match = _OPERAND.fullmatch(text)
    if not match:
        return _UNKNOWN
    negation, name = match.groups()
    if name in defined or _ON_AMD.fullmatch(name):
        branch = _TAKEN
    elif _NOT_ON_AMD.fullmatch(name):
        branch = _DEAD
    elif _SWITCH.fullmatch(name):
        branch = Branch(only_amd=True, switch=name.decode(), switch_defined=True)
    else:
        branch = _UNKNOWN
    return _negated(branch) if negation else branch


def _condition(text: bytes, defined: set[bytes]) -> tuple[Branch, Branch]:
    """Return what is known where a condition holds, and where it does not."""
    either = b"||" in text
    if either and b"&&" in text:
        return _UNKNOWN, _UNKNOWN
    if group := re.fullmatch(rb"\s*!\s*\((.*(?:\|\||&&).*\))\s*\)\s*", text):
        return _condition(group[1], defined)[::-1]
    operands = [_operand(part, defined) for part in re.split(rb"\|\||&&", text)]
    if either:
        operands = [_TAKEN if part.dead else _negated(part) for part in operands]
    every = _UNKNOWN
    for part in operands:
        every = part.within(every)
    if every.dead:
        not_every = _TAKEN if either else _UNKNOWN
    else:
        open_parts = [part for part in operands if part != _TAKEN]
        not_every = (
            _negated(every) if len(open_parts) <= 1 and _UNKNOWN not in operands else _UNKNOWN
        )
    return (not_every, every) if either else (every, not_every)


class Branches:
    def __init__(self, source: Source) -> None:
        self._starts = [0]
        self._branches = [_UNKNOWN]
        defined: set[bytes] = set()
        # For each open conditional: the branch around it, and what holds for its later branches.
        stack: list[tuple[Branch, Branch]] = []
        for line in source.directives:
            if line.name == b"define" and self._branches[-1] == _TAKEN:
                defined.update(source.code[line.body : line.end].split()[:1])
            if line.name.startswith(b"if"):
                stack.append((self._branches[-1], self._branches[-1]))
            elif not (stack and line.name.startswith((b"el", b"endif"))):
                continue
            outer, current = stack.pop()
            if line.name == b"endif":
                current = outer
            elif line.name == b"else":
                stack.append((outer, _DEAD))
            else:
                text = b" ".join(source.code[line.body : line.end].replace(b"\\", b" ").split())
                holds, fails = _condition(b"!" * line.name.endswith(b"ndef") + text, defined)
                stack.append((outer, fails.within(current)))
                current = holds.within(current)
            self._starts.append(line.end)
            self._branches.append(current)

    def at(self, offset: int) -> Branch:
        return self._branches[bisect.bisect(self._starts, offset) - 1]
