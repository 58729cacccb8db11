"""Choosing, for all the files of a build together, whether they see AMD and how wide a warp is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipbuild import journal
from hipbuild.analysis import widths
from hipbuild.analysis.widths import Evidence, Says
from hipbuild.compiler import passes, survey
from hipbuild.compiler.unit import Unit
from hipbuild.errors import HipBuildError, diagnostic
from hipbuild.rocm import targets


class Choice(NamedTuple):
    """The route of the files that have a port, and the warp mode of all."""

    route: str
    warp: str
    reason: str = ""

    def applied_to(self, unit: Unit) -> Unit:
        return unit.on("cuda") if unit.request.route == "cuda" else unit.on(self.route, self.warp)


def settle(units: Sequence[Unit]) -> list[Unit]:
    """Return the files of a build with their route and warp mode, unless they were given those."""
    if all(unit.is_settled for unit in units):
        return list(units)
    choice = choose(units)
    announce(choice)
    return [choice.applied_to(unit) for unit in units]


def announce(choice: Choice) -> None:
    if choice.reason:
        journal.say_once(diagnostic("", "note", choice.reason), topic=choice.route + choice.warp)


def choose(units: Sequence[Unit]) -> Choice:
    ported = [unit for unit in units if unit.is_cuda and unit.request.route == "port"]
    if not ported:
        return Choice("back", "cuda")
    if (asked := ported[0].toolkit.settings.warp) == "native":
        return Choice("port", "native")
    if not any(map(survey.may_be_wide, ported)):
        return Choice("port", "cuda")
    seen = [one for unit in units if unit.is_cuda for one in _per_target(unit)]
    wide, against = widths.judge(seen)
    if wide and asked == "cuda":
        against = against or "the setting `warp` is cuda"
    if not wide or (against and wide.says is Says.ADAPTS):
        return Choice("port", "cuda")
    if not against:
        return Choice("port", "native", f"warps have the hardware's width, because {wide}")
    cause = f"{wide}, but {against}"
    if _stays_without_port(wide, ported):
        if asked == "cuda":
            return Choice("port", "cuda")
        raise HipBuildError(
            f"the code assumes two widths of a warp: {cause}",
            "Check both places, then set HIPBUILD_WARP to cuda (32 lanes) or native (the wave).",
            place="" if wide.path == survey.COMMAND_LINE else f"{wide.path}:{wide.line}",
        )
    return Choice("back", "cuda", f"the CUDA branches are built in place of those for AMD: {cause}")


def _per_target(unit: Unit) -> Iterator[tuple[str, int, Evidence]]:
    """What the host is shown holds for every target."""
    found: dict[str, list[Evidence]] = {}
    if unit.request.route == "port" and (unit.uses_warps or survey.may_be_wide(unit)):
        found = survey.evidence(unit)
    elif unit.uses_warps and unit.source.has_device_code:
        found = {passes.HOST: [Evidence(Says.NARROW, unit.source.path, 1, "warps, and no port")]}
    for side, signs in found.items():
        for target in unit.toolkit.settings.arch if side == passes.HOST else [side]:
            yield from ((target, targets.wave_size(target), sign) for sign in signs)


def _stays_without_port(sign: Evidence, units: Sequence[Unit]) -> bool:
    if sign.says is not Says.WHOLE_WAVE:
        return sign.path == survey.COMMAND_LINE
    having = (unit for unit in units if sign.path in unit.closure.files)
    return any(sign in found for unit in having for found in survey.evidence(unit, "back").values())
