"""Asking the preprocessor how wide a file's port for AMD takes a warp to be."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hipbuild import files
from hipbuild.analysis import scopes, widths
from hipbuild.analysis.widths import Evidence, Says
from hipbuild.compiler import keys, objects, passes
from hipbuild.compiler.plan import Plan
from hipbuild.nvcc.request import macro_name
from hipbuild.record.facts import Present, Record
from hipbuild.translate import warp
from hipbuild.translate.lexer import Source

_MARKER = re.compile(rb'^# (\d+) "((?:[^"\\]|\\.)*)".*\n', re.MULTILINE)
COMMAND_LINE = "<command line>"
_SPACES = re.compile(rb"__attribute__\(\((device|global|host)\)\)")


class _Line(NamedTuple):
    path: str
    number: int


# The project's own lines in one pass's output.
_View = dict[_Line, bytes]


def may_be_wide(plan: Plan) -> bool:
    """Whether any branch could show more than 32 lanes. Preprocessing takes seconds."""
    closure = plan.closure.files.values()
    signs = {f.subject for file in closure for f in file.findings if f.code == widths.CODE}
    if signs - {Says.USES_WARPS.value, Says.NARROW.value}:
        return True
    given = any(re.search(r"(?i)(warp|wave|lane).*=64\b", macro) for macro in plan.request.macros)
    is_doubled = plan.knows_amd and any(file.doubles_a_number for file in closure)
    return given or is_doubled or plan.closure.has_computed_includes


def evidence(plan: Plan, route: str = "port") -> dict[str, list[Evidence]]:
    """Return the signs that a file shows each target, or the host."""
    store, version = plan.toolkit.cache, plan.toolkit.version
    away, back = keys.moves(plan)
    with files.inside(plan.cwd):
        name = files.digest(keys.of_source(plan), list(plan.closure.files), route, version)
        record, found = store.load("surveys", name) or (None, {})
        if not record or not Present(store).holds(Record(*record).moved(back)):
            record, found = _survey(plan, route)
            store.save("surveys", name, (tuple(record.moved(away)), found))
    return {
        side: [Evidence(Says(says), *rest) for says, *rest in signs]
        for side, signs in found.items()
    }


def _survey(plan: Plan, route: str) -> tuple[Record, dict[str, list[tuple[object, ...]]]]:
    with passes.workspace(plan.toolkit, plan.request.verbose, is_observed=True) as work:
        routed, views = _views(plan.on(route), work)
        plain = _views(plan.on("back"), work)[1] if may_be_wide(routed) else views
        record = keys.with_own_files(routed, work.seen().record())
    return record, {
        side: [(one.says.value, *one[1:]) for one in _signs(routed, side, views, plain.get(side))]
        for side in views
    }


def _views(plan: Plan, work: passes.Workspace) -> tuple[Plan, dict[str, _View]]:
    """Return the plan with all the headers that it reads, and what each pass shows."""
    plan, texts = objects.preprocessed_passes(plan, work)
    own = {os.path.abspath(path): path for path in plan.closure.files}
    given = {os.fsencode(macro_name(macro)) for macro in plan.request.macros}
    views: dict[str, _View] = {}
    for side, text in texts.items():
        view = views[side] = {}
        _, *parts = _MARKER.split(text)
        for first, quoted, lines in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            name = os.fsdecode(quoted.decode("unicode_escape").encode("latin-1"))
            if name.startswith("<command"):
                for line in lines.splitlines():
                    if line.startswith(b"#define") and re.split(rb"[ (]", line)[1] in given:
                        view[_Line(COMMAND_LINE, len(view) + 1)] = line
            elif path := own.get(os.path.abspath(name)):
                for number, line in enumerate(lines.split(b"\n"), int(first)):
                    if line.strip():
                        view[_Line(path, number)] = view.get(_Line(path, number), b"") + line
    return plan, views


def _signs(
    plan: Plan, side: str, views: Mapping[str, _View], plain: _View | None
) -> Iterator[Evidence]:
    """`plain` is what the CUDA route shows. What both routes show runs on 32 lanes for NVIDIA."""
    view = views[side]
    places = list(view)
    text = _SPACES.sub(rb"__\1__", b"\n".join(view.values()))
    source = Source(warp.restore(text))
    on_device = next((view for name, view in views.items() if name != passes.HOST), None)
    for offset, sign in widths.find(source):
        place = places[source.position(offset)[0] - 1]
        is_ported = plain is None or place.path == COMMAND_LINE or plain.get(place) != view[place]
        says = sign.says
        if says is Says.PERHAPS_WIDE and is_ported:
            says = Says.WIDE
        elif says is Says.PERHAPS_WIDE and re.search(rb"\b(k_?)?warp_?size\b", view[place].lower()):
            says = Says.ADAPTS
        # The host's half of a .cu file counts only for what its own functions use.
        if (
            side != passes.HOST
            or on_device is None
            or _reaches_host(source, offset, view, on_device)
        ):
            yield Evidence(says, *place, sign.cause)
    for path, file in plan.closure.files.items():
        for finding in (one for one in file.findings if one.subject == Says.ADAPTS.value):
            # The macro for the wave's size has become a number by now.
            if _Line(path, finding.line) in view:
                yield Evidence(Says.ADAPTS, path, finding.line, finding.cause)
    yield from _doubled(view, plain or {})


def _reaches_host(source: Source, offset: int, view: _View, on_device: _View) -> bool:
    """Whether host code uses a size that the host's pass is given, and the device's is not."""
    lines = list(view.items())
    place, line = lines[source.position(offset)[0] - 1]
    if on_device.get(place) == line:
        return False

    def is_host(offset: int) -> bool:
        return bool(scopes.function_head(source, offset)[0]) and not scopes.is_device_code(
            source, offset
        )

    name = re.search(rb"\w*(?:warp|wave)\w*", line, re.IGNORECASE)
    uses = [token.start for token in source.find([name[0]] if name else [])]
    for number, (other, text) in enumerate(lines, 1):
        if (
            widths.halved(on_device.get(other, b"")) == text != on_device[other]
            and text[:1] != b"#"
        ):
            uses.append(
                source.offset(number + 1, 1) - 2 if number < len(lines) else len(source.code) - 2
            )
    return any(map(is_host, uses))


def _doubled(view: _View, plain: _View) -> Iterator[Evidence]:
    """Yield the lines that have 64 where the CUDA route has the same with 32, under any name."""
    others = {
        (place.path, line.strip()) for place, line in plain.items() if view.get(place) != line
    }
    for place, line in view.items():
        if (
            plain.get(place) != line
            and widths.halved(line) != line
            and (place.path, widths.halved(line).strip()) in others
        ):
            yield Evidence(Says.DOUBLED, *place, "64 where its CUDA branch has 32")
