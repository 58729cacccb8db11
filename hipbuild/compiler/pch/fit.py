"""What is known of a precompiled header, and whether it fits a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hipbuild import files
from hipbuild.compiler import commands
from hipbuild.compiler.passes import Step
from hipbuild.compiler.pch import options
from hipbuild.compiler.pch.choice import Candidate
from hipbuild.compiler.plan import Plan
from hipbuild.nvcc.request import macro_name

AREA, FACTS, HEADER = "precompiled", "facts", "preamble.h"

Names = dict[str, list[str]]


class Facts(NamedTuple):
    macros: list[str]
    folders: list[tuple[str, str, str]]
    path_maps: list[str]
    level: str
    inputs: list[str]
    # What it asked the search path for, by the first part of each name.
    names: Names
    # The digests of the translations that it read in place of inputs.
    served: dict[str, str]
    record: tuple[Any, ...]
    # Names between line breaks: all those in its files, the macros that are defined or removed,
    # and those of the latter that are not the compiler's own.
    words: bytes
    touched: bytes
    redefined: bytes
    # Whether the file's own #include lines, which come after it, then add nothing.
    is_guarded: bool
    omitted: tuple[Any, ...]
    sizes: dict[str, int]


def describes(facts: Facts, plan: Plan) -> bool:
    """Whether the file's macros and search path lead to the same headers and the same meaning."""
    return (
        facts.macros == relevant_macros(plan, facts.words)
        and facts.folders == relevant_folders(plan, facts.names)
        and facts.path_maps == options.path_maps(plan, facts.inputs)
        and facts.served == served(plan, facts.inputs)
    )


def can_be_hoisted(facts: Facts, plan: Plan, candidate: Candidate) -> bool:
    if not candidate.headers:
        return True
    last = candidate.headers[-1]
    clashes = (
        (last.changed, facts.words),
        (last.tested, facts.touched),
        (last.consulted, facts.redefined),
    )
    return not any(b"\n%s\n" % name in lines for names, lines in clashes for name in names)


def relevant_macros(plan: Plan, words: bytes) -> list[str]:
    """Return the macros that the headers mention, and those which their values mention."""
    given = commands.macros(plan)
    chosen = {macro for macro in given if b"\n%s\n" % os.fsencode(macro_name(macro)) in words}
    for _ in given:
        used = {word for macro in chosen for word in re.findall(r"\w+", macro[2:])}
        chosen = {macro for macro in given if macro_name(macro) in used}
    # Only the last word on a name counts, and -DNAME is short for -DNAME=1.
    last = {macro_name(macro): macro for macro in given if macro in chosen}
    return sorted(m if "=" in m or m[1] == "U" else f"{m}=1" for m in last.values())


def relevant_folders(plan: Plan, names: Names) -> list[tuple[str, str, str]]:
    """Return the folders that the headers come from, or that could hide one of them."""
    return [
        (option, folder, os.path.abspath(folder))
        for option, folder in plan.folders
        if any(map(os.path.exists, sought(names, folder)))
    ]


def sought(names: Names, folder: str) -> Iterator[str]:
    """Yield where a folder would have the names. A missing subfolder stands for all in it."""
    for first, whole in names.items():
        is_there = os.path.isdir(f"{folder}/{first}")
        yield from (f"{folder}/{name}" for name in (whole if is_there else [first]))


def served(plan: Plan, inputs: Sequence[str]) -> dict[str, str]:
    changed = plan.closure.changed() if plan.kind.is_translated else {}
    texts = {os.path.abspath(path): text for path, text in changed.items()}
    # Most of a library's thousands of headers are ruled out without a call.
    names = set(map(os.path.basename, texts))
    paths = (os.path.abspath(path) for path in inputs if path[path.rfind("/") + 1 :] in names)
    return {path: files.digest(texts[path]) for path in paths if path in texts}


def product(folder: Path, step: Step) -> Path:
    return folder / (f"{step.name}.pch" if step.is_frontend else f"{HEADER}.gch")


def sizes(folder: Path) -> dict[str, int]:
    paths = (path for path in folder.rglob("*") if path.name != FACTS and path.is_file())
    return {str(path.relative_to(folder)): path.stat().st_size for path in paths}
