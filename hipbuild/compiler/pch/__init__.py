"""Precompiled headers: made when they will pay, and used only where they change nothing.

A file can use one for any leading part of its preamble. Each is kept with the facts that say
whether it fits a file: its record, the names that it looked for, and every identifier in what it
read. A macro that it never mentions, or a folder with none of those names, cannot affect it, so
extensions that differ only in those share it.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hipbuild import cache, files
from hipbuild.compiler.passes import Step
from hipbuild.compiler.pch import choice, fit, making
from hipbuild.compiler.pch.choice import Candidate
from hipbuild.compiler.pch.fit import Facts
from hipbuild.compiler.plan import Plan
from hipbuild.record.facts import CONTENT, Present, Record

AREA = "precompiled"


class Precompiled(NamedTuple):
    folder: Path
    facts: Facts
    #: The folders of the file that uses it which it was made without.
    passed_over: list[str]

    @property
    def inputs(self) -> list[str]:
        return self.facts.inputs

    def record(self, present: Present) -> Record:
        """Return what an object that uses it depends on through it."""
        absent = (
            path for folder in self.passed_over for path in fit.sought(self.facts.names, folder)
        )
        return Record(*self.facts.record).plus(present.of_absent(absent))

    @property
    def header(self) -> str:
        """The text that it was made from. gcc finds the compiled form beside it."""
        return str(self.folder / fit.HEADER)

    def applied_to(self, step: Step) -> Step:
        if step.name and step.is_frontend:
            return step.plus("-include-pch", str(fit.product(self.folder, step)))
        return step


def announce(plan: Plan) -> None:
    """Note that a file is going to be compiled, which counts towards precompiling its headers."""
    for candidate in choice.candidates(plan):
        choice.count_users(plan, candidate)


def obtain(plan: Plan, overlay: Sequence[str], scratch: Path) -> Precompiled | None:
    candidates = choice.candidates(plan)
    best = choice.best(plan, candidates)
    for candidate in reversed(candidates):
        if best and candidate.cost * 1.5 < best.cost:
            break
        if found := _find(plan, candidate):
            return found
    if not best:
        return None
    home = _home(plan, best)
    with suppress(OSError), files.locked(home / "lock"):
        if (found := _find(plan, best)) or _has_been_tried(plan, home):
            return found
        making.make(plan, best, home / os.urandom(6).hex(), overlay, scratch)
        return _find(plan, best)
    return None


def _home(plan: Plan, candidate: Candidate) -> Path:
    return plan.toolkit.cache.entry(AREA, candidate.key)


def _find(plan: Plan, candidate: Candidate) -> Precompiled | None:
    present = Present(plan.toolkit.cache)
    for path in _home(plan, candidate).glob(f"*/{fit.FACTS}"):
        if (stored := cache.read_record(path)) and fit.describes(facts := Facts(*stored), plan):
            is_whole = facts.sizes and facts.sizes == fit.sizes(path.parent)
            fits = is_whole and fit.can_be_hoisted(facts, plan, candidate)
            if fits and present.holds(Record(*facts.record)):
                used = {folder for _, folder, _ in facts.folders}
                return Precompiled(
                    path.parent, facts, [f for _, f in plan.folders if f not in used]
                )
    return None


def _has_been_tried(plan: Plan, home: Path) -> bool:
    """Whether one for this file did not compile or did not fit. Outdated ones are removed."""
    present = Present(plan.toolkit.cache)
    for path in home.glob(f"*/{fit.FACTS}"):
        stored = cache.read_record(path)
        facts = stored and Facts(*stored)
        changes = list(present.changes(Record(*facts.record))) if facts else []
        # One that differs only in its surroundings still serves the builds that have those.
        is_edited = any(fact.startswith(f"{CONTENT}/") for fact in changes)
        if not facts or is_edited or (facts.sizes and facts.sizes != fit.sizes(path.parent)):
            shutil.rmtree(path.parent, ignore_errors=True)
        elif not changes and fit.describes(facts, plan):
            return True
    return False
