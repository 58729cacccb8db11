"""Objects in ccache, each with the record of what it depends on."""

from __future__ import annotations

import marshal
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hipbuild import files
from hipbuild.compiler import ccache, keys
from hipbuild.compiler.plan import Plan
from hipbuild.errors import say
from hipbuild.record import facts
from hipbuild.record.facts import Present, Record

# One more is needed only where inputs changed that the ones before did not know of.
_MAX_RECORDS = 8


class Made(NamedTuple):
    """What is known about an object."""

    #: The project's files that it was made from, the source first, and then all other headers.
    own: list[str]
    headers: list[str]
    record: Record
    #: Why it must not be kept, although the record may describe it.
    objection: str = ""

    def moved(self, folders: Mapping[str, str]) -> Made:
        move = files.mover(folders)
        own, headers = [*map(move, self.own)], [*map(move, self.headers)]
        return Made(own, headers, self.record.moved(folders), self.objection)


def obtain(
    program: str, plan: Plan, key: str, output: Path, scratch: Path, make: Callable[[], Made]
) -> tuple[Made, bool]:
    """Fetch an object or make it; return also whether it was fetched.

    If the record under a key no longer holds, what its facts have become gives the next key.
    """
    made: list[Made] = []
    away, back = keys.moves(plan)

    def pack() -> bytes | None:
        made.append(result := make())
        if reason := result.record.gap or result.objection:
            _explain(plan, f"is not cached: {reason}")
            return None
        own, headers, record, _ = result.moved(away)
        about: tuple[Any, ...] = own, headers, tuple(record), _translations(plan, result)
        return marshal.dumps((*about, output.read_bytes()), 4)

    present = Present(plan.toolkit.cache)
    for _ in range(_MAX_RECORDS):
        if not (data := ccache.fetch(program, key, scratch, pack)):
            return made[0], False
        own, headers, record, translations, code = marshal.loads(data)
        kept = Made(own, headers, Record(*record)).moved(back)
        if change := next(present.changes(kept.record), ""):
            _explain(plan, f"has a cached object that does not fit: {facts.name(change)} differs")
            key = files.digest(key, sorted(present.of(kept.record.facts).moved(away).facts.items()))
        elif (now := _translations(plan, kept)) != translations:
            _explain(plan, "has a cached object that does not fit: a header's translation differs")
            key = files.digest(key, now)
        else:
            files.write(output, code)
            return kept, True
    _explain(plan, "is not cached: its inputs keep changing")
    return make(), False


def _translations(plan: Plan, made: Made) -> str:
    """Stand for those of the headers that only the compiler found, which the key cannot have."""
    wider = plan.closure.with_missed(made.own) if plan.kind.is_translated else plan.closure
    missed = (file for path, file in wider.files.items() if path not in plan.closure.files)
    return files.digest([file.digest for file in missed])


def _explain(plan: Plan, text: str) -> None:
    if plan.request.verbose:
        say(f"hipbuild: {plan.source.path} {text}")
