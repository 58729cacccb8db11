"""Choosing, for all the files of a build together, whether they see AMD and how wide a warp is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hipbuild import journal
from hipbuild.analysis import widths
from hipbuild.analysis.widths import Evidence, Says
from hipbuild.compiler import passes, survey
from hipbuild.compiler.plan import Plan
from hipbuild.errors import HipBuildError, diagnostic
from hipbuild.rocm import targets


class Choice(NamedTuple):
    """The route of the files that have a port, and the warp mode of all."""

    route: str
    warp: str
    reason: str = ""

    def applied_to(self, plan: Plan) -> Plan:
        return plan.on("cuda") if plan.request.route == "cuda" else plan.on(self.route, self.warp)


def settle(plans: Sequence[Plan]) -> list[Plan]:
    """Return the files of a build with their route and warp mode, unless they were given those."""
    if all(plan.is_settled for plan in plans):
        return list(plans)
    choice = choose(plans)
    announce(choice)
    return [choice.applied_to(plan) for plan in plans]


def announce(choice: Choice) -> None:
    if choice.reason:
        journal.say_once(diagnostic("", "note", choice.reason), topic=choice.route + choice.warp)


def choose(plans: Sequence[Plan]) -> Choice:
    ported = [plan for plan in plans if plan.is_cuda and plan.request.route == "port"]
    if not ported:
        return Choice("back", "cuda")
    if (asked := ported[0].toolkit.settings.warp) == "native":
        return Choice("port", "native")
    if not any(map(survey.may_be_wide, ported)):
        return Choice("port", "cuda")
    seen = [one for plan in plans if plan.is_cuda for one in _per_target(plan)]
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


def _per_target(plan: Plan) -> Iterator[tuple[str, int, Evidence]]:
    """What the host is shown holds for every target."""
    found: dict[str, list[Evidence]] = {}
    if plan.request.route == "port" and (plan.uses_warps or survey.may_be_wide(plan)):
        found = survey.evidence(plan)
    elif plan.uses_warps and plan.source.has_device_code:
        found = {passes.HOST: [Evidence(Says.NARROW, plan.source.path, 1, "warps, and no port")]}
    for side, signs in found.items():
        for target in plan.toolkit.settings.arch if side == passes.HOST else [side]:
            yield from ((target, targets.wave_size(target), sign) for sign in signs)


def _stays_without_port(sign: Evidence, plans: Sequence[Plan]) -> bool:
    if sign.says is not Says.WHOLE_WAVE:
        return sign.path == survey.COMMAND_LINE
    having = (p for p in plans if sign.path in p.closure.files or p.closure.has_computed_includes)
    return any(sign in found for plan in having for found in survey.evidence(plan, "back").values())
