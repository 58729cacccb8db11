"""Which leading parts of a file's preamble could be precompiled, and which one would pay."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from hipbuild import components, files
from hipbuild.compiler import commands
from hipbuild.compiler.pch import options
from hipbuild.compiler.pch.abridged import Cut
from hipbuild.compiler.plan import Plan
from hipbuild.nvcc.request import macro_name
from hipbuild.shadow import preamble
from hipbuild.shadow.preamble import Header

_COSTS = [*(pair for one in components.ALL for pair in one.costs.items()), (".*", 0.1)]
_ANY_ORDER = components.either(one.any_order for one in components.ALL)


class Candidate(NamedTuple):
    """A leading part of a file's preamble."""

    headers: Sequence[Header]
    key: str
    cost: float
    cut: Cut | None = None

    def abridged(self, cut: Cut) -> Candidate:
        return self._replace(key=files.digest(self.key, cut.parts), cut=cut)


def best(plan: Plan, all_of_them: Sequence[Candidate]) -> Candidate | None:
    users = [count_users(plan, candidate) for candidate in all_of_them]
    # Making one costs somewhat more than one compilation, and that must be won back.
    gains = [
        (count - (1.3 if c.cost > 4 else 2)) * c.cost
        for c, count in zip(all_of_them, users, strict=True)
    ]
    return all_of_them[gains.index(max(gains))] if gains and max(gains) > 0 else None


def most_shared(all_of_them: Sequence[Candidate]) -> Candidate:
    """Return the shortest that has the heaviest header, which most others start with too."""
    heaviest = max(all_of_them[-1].headers, key=_cost)
    return next(candidate for candidate in all_of_them if heaviest in candidate.headers)


def candidates(plan: Plan) -> list[Candidate]:
    if not plan.toolkit.settings.pch or plan.source.language == "c" or plan.request.quote_dirs:
        return []
    defined = {os.fsencode(macro_name(macro)): macro[1] == "D" for macro in commands.macros(plan)}
    names = {name for name, is_defined in defined.items() if is_defined}
    headers = preamble.read(plan.closure, plan.source.path, plan.request.pre_includes, names)
    headers = _heaviest_first(headers)
    toolkit = plan.toolkit
    key = files.digest(
        str(toolkit.root), toolkit.digest, options.shaping(plan), commands.prelude(plan)
    )
    has_prelude = plan.source.language == "cu"
    found = [Candidate([], key, 1)] if has_prelude else []
    costs = [float(has_prelude)]
    for count, header in enumerate(headers, 1):
        costs.append(_cost(header))
        key = files.digest(key, header.name)
        # Heavy headers mostly read the same files, so their costs hardly add up.
        if max(costs) > 1:
            found.append(Candidate(headers[:count], key, max(costs) + sum(costs) / 10))
    return found


def _cost(header: Header) -> float:
    return next(cost for pattern, cost in _COSTS if re.fullmatch(pattern, header.name))


def _heaviest_first(headers: Sequence[Header]) -> list[Header]:
    """Reorder a leading run of interchangeable headers, so that more files start alike."""
    run = list(takewhile(lambda header: re.fullmatch(_ANY_ORDER, header.name), headers))
    place = run.index(max(run, key=_cost)) if run else 0
    moved = [*headers[place : place + 1], *headers[:place]]
    # Those that were passed now come later, so they are held to the later header's conditions.
    return [moved[0]._replace(name=header.name) for header in moved] + [*headers[place + 1 :]]


def count_users(plan: Plan, candidate: Candidate) -> int:
    """Add a file to those that could use a header, and return their number."""
    store = plan.toolkit.cache
    users = store.load("preambles", candidate.key) or set()
    user = files.digest(plan.closure.files[plan.source.path].digest, plan.request.macros)
    if user not in users and len(users) < 100:
        store.save("preambles", candidate.key, users | {user})
    return len(users | {user})
