"""Making a precompiled header, and learning what it depends on."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from hipbuild import cache, files
from hipbuild.compiler import commands, keys, passes
from hipbuild.compiler.passes import Step, Workspace
from hipbuild.compiler.pch import abridged, fit, options
from hipbuild.compiler.pch.abridged import Omitted
from hipbuild.compiler.pch.choice import Candidate
from hipbuild.compiler.pch.fit import Facts, Names
from hipbuild.compiler.plan import Plan
from hipbuild.errors import ToolFailed, say
from hipbuild.nvcc.request import macro_name
from hipbuild.record.facts import Present, Record
from hipbuild.translate.lexer import Source

_SENTINEL = "sentinel"
_EMIT = ("-emit-pch", "-fpch-instantiate-templates", "-fno-pch-timestamp")
_SURVEY, _AGAIN = "HIPBUILD_SURVEY", "hipbuild_reads_them_again"
_CODE = re.compile(rb"^[ \t]*[^#\s]", re.MULTILINE)
_MACRO = re.compile(rb"\n#(?:define|undef) (\w+)")


def make(
    plan: Plan, candidate: Candidate, folder: Path, overlay: Sequence[str], scratch: Path
) -> None:
    """Fill a new folder with the facts about a header, and with the header if it can be used."""
    prelude = [f"hipbuild/{os.path.basename(path)}" for path in commands.prelude(plan)]
    includes = _including(header.name for header in candidate.headers)
    again = f"#ifdef {_SURVEY}\n{_AGAIN}\n{includes}#endif\n"
    files.write(folder / fit.HEADER, os.fsencode(_including(prelude) + includes + again))

    def steps(
        work: Workspace, macros: Sequence[str], folders: Sequence[tuple[str, str]]
    ) -> list[Step]:
        language = "hip" if plan.kind.in_hip_mode else "c++-header"
        command = [*commands.options(plan), *macros, *commands.flatten(folders)]
        command += *commands.path_maps(plan), *overlay
        command += (
            "-c",
            "-x",
            language,
            str(folder / fit.HEADER),
            "-o",
            str(work.scratch / "unused"),
        )
        return [step for step in work.steps(command, plan.kind.in_hip_mode) if step.name]

    copies = [("-I", str(folder / abridged.FOLDER))] if candidate.cut else []
    try:
        omitted = Omitted()
        if candidate.cut:
            with passes.workspace(plan.toolkit, plan.request.verbose) as work:
                on_host = steps(work, commands.macros(plan), plan.folders)[-1]
                preprocess = partial(_preprocess, plan, on_host, work)
                omitted = abridged.write(candidate.cut, folder / abridged.FOLDER, preprocess)
        with passes.workspace(plan.toolkit, plan.request.verbose, is_observed=True) as work:
            # Every search passes through this empty folder first, and so shows what is looked for.
            (work.scratch / _SENTINEL).mkdir()
            folders = [("-I", str(work.scratch / _SENTINEL)), *copies, *plan.folders]
            facts = _survey(plan, steps(work, commands.macros(plan), folders), work, omitted)
    except ToolFailed:
        facts = None
    if (
        not facts
        or Record(*facts.record).gap
        or abridged.misses_macros(plan, Omitted(*facts.omitted))
    ):
        shutil.rmtree(folder)
        return
    if facts.is_guarded and facts.names and fit.can_be_hoisted(facts, plan, candidate):
        with passes.workspace(plan.toolkit, plan.request.verbose, is_observed=True) as work:
            reading = steps(work, facts.macros, [*copies, *(named[:2] for named in facts.folders)])
            writing = [
                s.doing(_EMIT if s.is_frontend else ["-c"], fit.product(folder, s)) for s in reading
            ]
            status = work.run(writing, host_waits=False).status
            observed = work.seen().record([str(folder.parent), str(scratch)])
        record = keys.as_given(plan, observed).plus(Record(*facts.record))
        if not (status or record.gap):
            facts = facts._replace(sizes=fit.sizes(folder), record=tuple(record))
        elif record.gap and plan.request.verbose:
            say(f"hipbuild: the headers of {plan.source.path} are not precompiled: {record.gap}")
    cache.write_record(folder / fit.FACTS, tuple(facts))


def _including(names: Iterable[str]) -> str:
    return "".join(f"#include <{name}>\n" for name in names)


def _preprocess(
    plan: Plan, step: Step, work: Workspace, options: Sequence[str]
) -> tuple[bytes, list[str]]:
    text, listing = work.scratch / "text", work.scratch / "list"
    # A folder among the options has to come first.
    step = step._replace(command=[*step.command[:2], *options, *step.command[2:]])
    _run(work, [step.doing(["-E"], text).listing_headers(listing)])
    return text.read_bytes(), plan.closure.listed_in(listing)


def _run(work: Workspace, steps: Sequence[Step]) -> None:
    if status := work.run(steps, host_waits=False).status:
        raise ToolFailed("the headers cannot be preprocessed", status)


def _survey(plan: Plan, steps: Sequence[Step], work: Workspace, omitted: Omitted) -> Facts:
    """Preprocess the headers to learn which files they read and which macros they touch."""
    outputs = [work.scratch / f"{step.name}.ii" for step in steps]
    steps = [
        step.doing(["-E", "-dD", f"-D{_SURVEY}"], output).listing_headers(
            output.with_suffix(".list")
        )
        for step, output in zip(steps, outputs, strict=True)
    ]
    _run(work, steps)
    listed = (plan.closure.listed_in(output.with_suffix(".list"))[1:] for output in outputs)
    area = f"{plan.toolkit.cache.root}/{fit.AREA}/"
    read = list({path: None for paths in listed for path in paths})
    inputs = list({path: None for path in (*read, *omitted.origins) if not path.startswith(area)})
    stamps = {path: files.stamp(path) for path in inputs}
    stamps |= plan.closure.store.stamps(stamps.keys() & plan.closure.files.keys())
    names_sought: Names = {}
    for name in work.seen().absent_below(str(work.scratch / _SENTINEL)):
        names_sought.setdefault(name.partition("/")[0], []).append(name)
    given = {os.fsencode(macro_name(macro)) for macro in commands.macros(plan)}
    built_in: set[bytes] = set()
    redefined: set[bytes] = set()
    is_guarded = True
    for text in map(Path.read_bytes, outputs):
        start = text.index(os.fsencode(fit.HEADER), text.index(b'"<command'))
        built_in.update(_MACRO.findall(text, 0, start))
        redefined.update(_MACRO.findall(text, start))
        is_guarded &= not _CODE.search(text.rpartition(_AGAIN.encode())[2])
    touched = redefined | (built_in - given)
    names: set[bytes] = set()
    for path in read:
        names |= Source(Path(path).read_bytes()).words()
    for text in (text for path, text in plan.closure.changed().items() if path in inputs):
        names |= Source(text).words()
    # The command line can also redefine or remove one of the compiler's own macros.
    words = _lines(names | touched)
    missing = sorted(set(omitted.macros) - touched - given)
    return Facts(
        macros=fit.relevant_macros(plan, words),
        folders=fit.relevant_folders(plan, names_sought),
        path_maps=options.path_maps(plan, inputs),
        level=options.level(plan),
        inputs=inputs,
        names=names_sought,
        served=fit.served(plan, inputs),
        record=tuple(Present(plan.toolkit.cache).of_files(stamps)),
        words=words,
        touched=_lines(touched),
        redefined=_lines(redefined),
        is_guarded=is_guarded,
        omitted=tuple(omitted._replace(macros=missing, origins=())),
        sizes={},
    )


def _lines(names: set[bytes]) -> bytes:
    return b"\n%s\n" % b"\n".join(sorted(names))
