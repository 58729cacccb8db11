"""Precompiled headers: made when they will pay, and used only where they change nothing.

A file can use one for any leading part of its preamble. Each is kept with the facts that say
whether it fits a file: its record, the names that it looked for, and every identifier in what it
read. A macro that it never mentions, or a folder with none of those names, cannot affect it, so
extensions that differ only in those share it.
"""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from hipbuild import cache, components, files
from hipbuild.compiler import commands, keys, passes
from hipbuild.compiler.passes import Step, Workspace
from hipbuild.compiler.plan import Plan
from hipbuild.errors import say
from hipbuild.record.facts import CONTENT, Present, Record
from hipbuild.shadow import preamble
from hipbuild.shadow.preamble import Header
from hipbuild.translate.lexer import Source

_COSTS = [*(pair for one in components.ALL for pair in one.costs.items()), (".*", 0.1)]
_ANY_ORDER = components.either(one.any_order for one in components.ALL)
_FACTS, _HEADER, _SENTINEL = "facts", "preamble.h", "sentinel"
_EMIT = ("-emit-pch", "-fpch-instantiate-templates", "-fno-pch-timestamp")
_SURVEY, _AGAIN = "HIPBUILD_SURVEY", "hipbuild_reads_them_again"
_CODE = re.compile(rb"^[ \t]*[^#\s]", re.MULTILINE)
_MACRO = re.compile(rb"\n#(?:define|undef) (\w+)")

_Pair = tuple[str, str]
_Names = dict[str, list[str]]


class Precompiled(NamedTuple):
    folder: Path
    facts: _Facts
    #: The folders of the file that uses it which it was made without.
    passed_over: list[str]

    @property
    def inputs(self) -> list[str]:
        return self.facts.inputs

    def record(self, present: Present) -> Record:
        """Return what an object that uses it depends on through it."""
        absent = (path for folder in self.passed_over for path in _sought(self.facts.names, folder))
        return Record(*self.facts.record).plus(present.of_absent(absent))

    @property
    def header(self) -> str:
        """The text that it was made from. gcc finds the compiled form beside it."""
        return str(self.folder / _HEADER)

    def applied_to(self, step: Step) -> Step:
        if step.name and step.is_frontend:
            return step.plus("-include-pch", str(_product(self.folder, step)))
        return step


class _Facts(NamedTuple):
    macros: list[str]
    folders: list[tuple[str, str, str]]
    inputs: list[str]
    # What it asked the search path for, by the first part of each name.
    names: _Names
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
    sizes: dict[str, int]


class _Candidate(NamedTuple):
    """A leading part of a file's preamble."""

    headers: Sequence[Header]
    key: str
    cost: float


def announce(plan: Plan) -> None:
    """Note that a file is going to be compiled, which counts towards precompiling its headers."""
    for candidate in _candidates(plan):
        _count_users(plan, candidate)


def obtain(plan: Plan, overlay: Sequence[str], scratch: Path) -> Precompiled | None:
    candidates = _candidates(plan)
    users = [_count_users(plan, candidate) for candidate in candidates]
    # Making one costs somewhat more than one compilation, and that must be won back.
    gains = [
        (count - (1.3 if c.cost > 4 else 2)) * c.cost
        for c, count in zip(candidates, users, strict=True)
    ]
    best = candidates[gains.index(max(gains))] if gains and max(gains) > 0 else None
    for candidate in reversed(candidates):
        if best and candidate.cost * 1.5 < best.cost:
            break
        if found := _find(plan, candidate):
            return found
    if not best:
        return None
    with suppress(OSError), files.locked(_home(plan, best) / "lock"):
        return _find(plan, best) or _make(plan, best, overlay, scratch)
    return None


def _candidates(plan: Plan) -> list[_Candidate]:
    if not plan.toolkit.settings.pch or plan.source.language == "c" or plan.request.quote_dirs:
        return []
    defined = {os.fsencode(_name(macro)): macro[1] == "D" for macro in commands.macros(plan)}
    names = {name for name, is_defined in defined.items() if is_defined}
    headers = preamble.read(plan.closure, plan.source.path, plan.request.pre_includes, names)
    headers = _heaviest_first(headers)
    options = [
        option for option in commands.options(plan) if not option.startswith("-fdebug-prefix-map=")
    ]
    key = files.digest(str(plan.toolkit.root), plan.toolkit.digest, options, commands.prelude(plan))
    has_prelude = plan.source.language == "cu"
    candidates = [_Candidate([], key, 1)] if has_prelude else []
    costs = [float(has_prelude)]
    for count, header in enumerate(headers, 1):
        costs.append(_cost(header))
        key = files.digest(key, header.name)
        # Heavy headers mostly read the same files, so their costs hardly add up.
        if max(costs) > 1:
            candidates.append(_Candidate(headers[:count], key, max(costs) + sum(costs) / 10))
    return candidates


def _cost(header: Header) -> float:
    return next(cost for pattern, cost in _COSTS if re.fullmatch(pattern, header.name))


def _heaviest_first(headers: Sequence[Header]) -> list[Header]:
    """Reorder a leading run of interchangeable headers, so that more files start alike."""
    run = list(takewhile(lambda header: re.fullmatch(_ANY_ORDER, header.name), headers))
    place = run.index(max(run, key=_cost)) if run else 0
    moved = [*headers[place : place + 1], *headers[:place]]
    # Those that were passed now come later, so they are held to the later header's conditions.
    return [moved[0]._replace(name=header.name) for header in moved] + [*headers[place + 1 :]]


def _home(plan: Plan, candidate: _Candidate) -> Path:
    return plan.toolkit.cache.entry("precompiled", candidate.key)


def _count_users(plan: Plan, candidate: _Candidate) -> int:
    """Add a file to those that could use a header, and return their number."""
    store = plan.toolkit.cache
    users = store.load("preambles", candidate.key) or set()
    user = files.digest(plan.closure.files[plan.source.path].digest, plan.request.macros)
    if user not in users and len(users) < 100:
        store.save("preambles", candidate.key, users | {user})
    return len(users | {user})


def _find(plan: Plan, candidate: _Candidate) -> Precompiled | None:
    present = Present(plan.toolkit.cache)
    for path in _home(plan, candidate).glob(f"*/{_FACTS}"):
        if (stored := cache.read_record(path)) and _describes(facts := _Facts(*stored), plan):
            is_whole = facts.sizes and facts.sizes == _sizes(path.parent)
            fits = is_whole and _can_be_hoisted(facts, plan, candidate)
            if fits and present.holds(Record(*facts.record)):
                used = {folder for _, folder, _ in facts.folders}
                return Precompiled(
                    path.parent, facts, [f for _, f in plan.folders if f not in used]
                )
    return None


def _describes(facts: _Facts, plan: Plan) -> bool:
    """Whether the file's macros and search path lead to the same headers and the same meaning."""
    return (
        facts.macros == _relevant_macros(plan, facts.words)
        and facts.folders == _relevant_folders(plan, facts.names)
        and facts.served == _served(plan, facts.inputs)
    )


def _can_be_hoisted(facts: _Facts, plan: Plan, candidate: _Candidate) -> bool:
    if not candidate.headers:
        return True
    last = candidate.headers[-1]
    clashes = (
        (last.changed, facts.words),
        (last.tested, facts.touched),
        (last.consulted, facts.redefined),
    )
    return not any(b"\n%s\n" % name in lines for names, lines in clashes for name in names)


def _relevant_macros(plan: Plan, words: bytes) -> list[str]:
    """Return the macros that the headers mention, and those which their values mention."""
    given = commands.macros(plan)
    chosen = {macro for macro in given if b"\n%s\n" % os.fsencode(_name(macro)) in words}
    for _ in given:
        used = {word for macro in chosen for word in re.findall(r"\w+", macro[2:])}
        chosen = {macro for macro in given if _name(macro) in used}
    # Only the last word on a name counts, and -DNAME is short for -DNAME=1.
    last = {_name(macro): macro for macro in given if macro in chosen}
    return sorted(m if "=" in m or m[1] == "U" else f"{m}=1" for m in last.values())


def _relevant_folders(plan: Plan, names: _Names) -> list[tuple[str, str, str]]:
    """Return the folders that the headers come from, or that could hide one of them."""
    return [
        (option, folder, os.path.abspath(folder))
        for option, folder in plan.folders
        if any(map(os.path.exists, _sought(names, folder)))
    ]


def _sought(names: _Names, folder: str) -> Iterator[str]:
    """Yield where a folder would have the names. A missing subfolder stands for all in it."""
    for first, whole in names.items():
        is_there = os.path.isdir(f"{folder}/{first}")
        yield from (f"{folder}/{name}" for name in (whole if is_there else [first]))


def _served(plan: Plan, inputs: Sequence[str]) -> dict[str, str]:
    changed = plan.closure.changed() if plan.kind.is_translated else {}
    texts = {os.path.abspath(path): text for path, text in changed.items()}
    # Most of a library's thousands of headers are ruled out without a call.
    names = set(map(os.path.basename, texts))
    paths = (os.path.abspath(path) for path in inputs if path[path.rfind("/") + 1 :] in names)
    return {path: files.digest(texts[path]) for path in paths if path in texts}


def _make(
    plan: Plan, candidate: _Candidate, overlay: Sequence[str], scratch: Path
) -> Precompiled | None:
    present = Present(plan.toolkit.cache)
    for path in _home(plan, candidate).glob(f"*/{_FACTS}"):
        stored = cache.read_record(path)
        facts = stored and _Facts(*stored)
        changes = list(present.changes(Record(*facts.record))) if facts else []
        # One that differs only in its surroundings still serves the builds that have those.
        is_edited = any(fact.startswith(f"{CONTENT}/") for fact in changes)
        if not facts or is_edited or (facts.sizes and facts.sizes != _sizes(path.parent)):
            shutil.rmtree(path.parent, ignore_errors=True)
        elif not changes and _describes(facts, plan):
            return None  # It has been tried: it does not compile, or does not fit this file.
    folder = _home(plan, candidate) / os.urandom(6).hex()
    prelude = "".join(
        f"#include <hipbuild/{os.path.basename(path)}>\n" for path in commands.prelude(plan)
    )
    includes = "".join(f"#include <{header.name}>\n" for header in candidate.headers)
    again = f"#ifdef {_SURVEY}\n{_AGAIN}\n{includes}#endif\n"
    files.write(folder / _HEADER, os.fsencode(prelude + includes + again))

    def steps_of(work: Workspace, macros: Sequence[str], folders: Sequence[_Pair]) -> list[Step]:
        language = "hip" if plan.kind.in_hip_mode else "c++-header"
        command = [
            *commands.options(plan),
            *macros,
            *commands.flatten(folders),
            *commands.path_maps(plan),
            *overlay,
        ]
        command += "-c", "-x", language, str(folder / _HEADER), "-o", str(work.scratch / "unused")
        return [step for step in work.steps(command, plan.kind.in_hip_mode) if step.name]

    with passes.workspace(plan.toolkit, plan.request.verbose, is_observed=True) as work:
        # Every search passes through this empty folder first, and so shows what is looked for.
        (work.scratch / _SENTINEL).mkdir()
        folders = [("-I", str(work.scratch / _SENTINEL)), *plan.folders]
        facts = _survey(plan, steps_of(work, commands.macros(plan), folders), work)
    if not facts:
        shutil.rmtree(folder)
        return None
    if facts.is_guarded and _can_be_hoisted(facts, plan, candidate) and facts.names:
        with passes.workspace(plan.toolkit, plan.request.verbose, is_observed=True) as work:
            steps = steps_of(
                work, facts.macros, [(option, path) for option, path, _ in facts.folders]
            )
            outputs = [
                s.doing(_EMIT if s.is_frontend else ["-c"], _product(folder, s)) for s in steps
            ]
            status = work.run(outputs, host_waits=False).status
            record = work.seen().record([str(folder.parent), str(scratch)])
        record = keys.as_given(plan, record).plus(Record(*facts.record))
        if record.gap and plan.request.verbose:
            say(f"hipbuild: the headers of {plan.source.path} are not precompiled: {record.gap}")
        sizes = {} if status or record.gap else _sizes(folder)
        facts = facts._replace(sizes=sizes, record=tuple(record))
    cache.write_record(folder / _FACTS, tuple(facts))
    return _find(plan, candidate)


def _survey(plan: Plan, steps: Sequence[Step], work: Workspace) -> _Facts | None:
    """Preprocess the headers to learn which files they read and which macros they touch."""
    outputs = [work.scratch / f"{step.name}.ii" for step in steps]
    steps = [
        step.doing(["-E", "-dD", f"-D{_SURVEY}"], output).listing_headers(
            output.with_suffix(".list")
        )
        for step, output in zip(steps, outputs, strict=True)
    ]
    if work.run(steps, host_waits=False).status:
        return None
    listed = (plan.closure.listed_in(output.with_suffix(".list"))[1:] for output in outputs)
    inputs = list({path: None for paths in listed for path in paths})
    stamps = {path: files.stamp(path) for path in inputs}
    stamps |= plan.closure.store.stamps(stamps.keys() & plan.closure.files.keys())
    sought: _Names = {}
    for name in work.seen().absent_below(str(work.scratch / _SENTINEL)):
        sought.setdefault(name.partition("/")[0], []).append(name)
    given = {os.fsencode(_name(macro)) for macro in commands.macros(plan)}
    built_in: set[bytes] = set()
    redefined: set[bytes] = set()
    is_guarded = True
    for text in map(Path.read_bytes, outputs):
        start = text.index(os.fsencode(_HEADER), text.index(b'"<command'))
        built_in.update(_MACRO.findall(text, 0, start))
        redefined.update(_MACRO.findall(text, start))
        is_guarded &= not _CODE.search(text.rpartition(_AGAIN.encode())[2])
    touched = redefined | (built_in - given)
    names: set[bytes] = set()
    for path in inputs:
        names |= Source(Path(path).read_bytes()).words()
    for text in (text for path, text in plan.closure.changed().items() if path in inputs):
        names |= Source(text).words()
    # The command line can also redefine or remove one of the compiler's own macros.
    words = _lines(names | touched)
    return _Facts(
        macros=_relevant_macros(plan, words),
        folders=_relevant_folders(plan, sought),
        inputs=inputs,
        names=sought,
        served=_served(plan, inputs),
        record=tuple(Present(plan.toolkit.cache).of_files(stamps)),
        words=words,
        touched=_lines(touched),
        redefined=_lines(redefined),
        is_guarded=is_guarded,
        sizes={},
    )


def _product(folder: Path, step: Step) -> Path:
    return folder / (f"{step.name}.pch" if step.is_frontend else f"{_HEADER}.gch")


def _sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in folder.iterdir() if path.name != _FACTS}


def _name(macro: str) -> str:
    return re.split(r"[=(]", macro[2:])[0]


def _lines(names: set[bytes]) -> bytes:
    return b"\n%s\n" % b"\n".join(sorted(names))
