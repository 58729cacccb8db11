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
from hipbuild.compiler import commands
from hipbuild.compiler.passes import Step
from hipbuild.compiler.pch import abridged, choice, fit, making, options
from hipbuild.compiler.pch.abridged import Omitted
from hipbuild.compiler.pch.choice import Candidate
from hipbuild.compiler.pch.fit import Facts
from hipbuild.compiler.plan import Plan
from hipbuild.nvcc.request import macro_name
from hipbuild.record.facts import CONTENT, Present, Record

AREA = fit.AREA


class Precompiled(NamedTuple):
    folder: Path
    facts: Facts
    #: The folders of the file that uses it which it was made without.
    passed_over: list[str]
    is_abridged: bool

    @property
    def inputs(self) -> list[str]:
        return self.facts.inputs

    def record(self, present: Present) -> Record:
        """Return what an object that uses it depends on through it."""
        absent = (
            path for folder in self.passed_over for path in fit.sought(self.facts.names, folder)
        )
        return Record(*self.facts.record).plus(present.of_absent(absent))

    def reading(self, plan: Plan) -> list[str]:
        """Return the command that reads a file with it. Its passes need `applied_to` as well."""
        # A host compiler is given the text, and finds the compiled form beside it.
        first = commands.prelude(plan) if plan.kind.in_hip_mode else [str(self.folder / fit.HEADER)]
        first += abridged.followers(plan, Omitted(*self.facts.omitted), self.inputs)
        compiler, *words = commands.reading(plan, first)
        if self.is_abridged:
            words.insert(0, f"-I{self.folder / abridged.FOLDER}")
        if self.facts.level != options.level(plan):
            # clang would refuse it. Told not to check, it would define these macros a second time.
            known = set(map(macro_name, self.facts.macros))
            again = {macro for macro in commands.macros(plan) if macro_name(macro) in known}
            words = ["-Xclang", "-fno-validate-pch", *(word for word in words if word not in again)]
        return [compiler, *words]

    def applied_to(self, step: Step) -> Step:
        if step.name and step.is_frontend:
            return step.plus("-include-pch", str(fit.product(self.folder, step)))
        return step


def announce(plan: Plan) -> None:
    """Note that a file is going to be compiled, which counts towards precompiling its headers."""
    for candidate in choice.candidates(plan):
        choice.count_users(plan, candidate)


def obtain(
    plan: Plan, overlay: Sequence[str], scratch: Path, may_abridge: bool
) -> Precompiled | None:
    candidates = choice.candidates(plan)
    best = choice.best(plan, candidates)
    names = [header.name for header in candidates[-1].headers] if candidates else []
    cuts = abridged.cuts(plan, names) if may_abridge else []
    if cuts:
        # An abridged one takes less time to make than the whole headers take to read.
        least = choice.most_shared(candidates)
        best = max(least, best or least, key=lambda candidate: candidate.cost)
    for candidate in reversed(candidates):
        if best and candidate.cost * 1.5 < best.cost:
            break
        for form in (*map(candidate.abridged, cuts), candidate):
            if found := _find(plan, form):
                return found
    for form in (*map(best.abridged, cuts), best) if best else ():
        home = _home(plan, form)
        with suppress(OSError), files.locked(home / "lock"):
            if not (found := _find(plan, form)) and not _has_been_tried(plan, home):
                making.make(plan, form, home / os.urandom(6).hex(), overlay, scratch)
                found = _find(plan, form)
            if found:
                return found
    return None


def _home(plan: Plan, candidate: Candidate) -> Path:
    return plan.toolkit.cache.entry(AREA, candidate.key)


def _find(plan: Plan, candidate: Candidate) -> Precompiled | None:
    present = Present(plan.toolkit.cache)
    for path in _home(plan, candidate).glob(f"*/{fit.FACTS}"):
        if (stored := cache.read_record(path)) and fit.describes(facts := Facts(*stored), plan):
            is_whole = facts.sizes and facts.sizes == fit.sizes(path.parent)
            fits = is_whole and fit.can_be_hoisted(facts, plan, candidate)
            fits = fits and not abridged.misses_macros(plan, Omitted(*facts.omitted))
            if fits and present.holds(Record(*facts.record)):
                used = {folder for _, folder, _ in facts.folders}
                others = [folder for _, folder in plan.folders if folder not in used]
                return Precompiled(path.parent, facts, others, bool(candidate.cut))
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
