"""Rewrites for the loose C++ that nvcc accepts and clang refuses.

Telling such code from good code takes name lookup and types, often across files. So each rewrite
answers one of clang's errors, at the places that the error names, and good code is never touched.
A rewrite never repeats itself, which ends the cycle of compiling and repairing. The macros that
rewrites use, and recognise each other by, are in hipbuild/dialect/repairs.h.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from hipbuild.translate.repairs import lambdas, spaces, statements, templates
from hipbuild.translate.repairs.model import Change, Fault

_REPAIRS = (*spaces.REPAIRS, *statements.REPAIRS, *templates.REPAIRS, *lambdas.REPAIRS)


def repair(fault: Fault) -> Iterator[Change]:
    """Yield the edits that make clang read the code as nvcc does; none for a real mistake."""
    for pattern, function in _REPAIRS:
        if re.search(pattern, fault.message):
            yield from function(fault)
