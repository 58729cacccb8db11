"""Making code that counts on independent threads work on lanes that run in lockstep."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from hipbuild.ir import hazards, meetings, turns, waits
from hipbuild.ir import text as ir
from hipbuild.ir.hazards import Hazard
from hipbuild.ir.region import Region
from hipbuild.ir.sites import Does, Program, Sites

_MAY_WAIT = re.compile(r"s\.barrier\(|atomic|cmpxchg|volatile|fence ")
_BRANCH = re.compile(r"\n  (br i1|switch) ")
_KEEPER = "hipbuild.keep"
# The optimiser removes a function that no kernel names, and changes how one is called.
_KEEP_ASSERTIONS = f"""
define protected amdgpu_kernel void @{_KEEPER}(ptr %place) {{
  store ptr @__assert_fail, ptr %place
  ret void
}}
"""
_CANNOT = (
    "hipbuild: error: threads of one wave wait for each other here, across a call that cannot be "
    "inlined, which AMD GPUs cannot do. Make that call direct and not recursive"
)


class Affected(NamedTuple):
    """A function with hazards, and the functions that those reach into or out of."""

    sites: Sites
    hazards: list[Hazard]
    must_inline: set[str]
    is_whole: bool


def examine(text: str, wave: int) -> list[Affected]:
    """Find the hazards in optimised code."""
    if not (meetings.is_marked(text) or _MAY_WAIT.search(text)):
        return []
    program = Program(ir.Module(text), wave)
    suspects = (
        function
        for function in program.module.functions.values()
        if not function.is_from_rocm and _BRANCH.search(function.body)
        if program.does[function.name] - {Does.COLLECTIVE} or "\n  fence " in function.body
    )
    return list(filter(None, (_examine(Sites(program, function)) for function in suspects)))


def _examine(sites: Sites) -> Affected | None:
    program, function = sites.program, sites.function.definition
    found_waits = list(waits.find(sites))
    found = hazards.find(sites, found_waits)
    # What a function waits for may be up to its caller.
    inline = {function.name} if (found_waits or found) and not function.is_kernel else set()
    if not found:
        return Affected(sites, found, inline, True) if inline else None
    calls = _calls_with_sites(sites, Region(sites, found).blocks)
    inline |= {name for name in program.called(calls) if program.does[name]}
    calls_barrier = any(Does.BARRIER in program.does[name] for name in calls)
    escapes = calls_barrier or any(_escapes(sites, hazard) for hazard in found)
    return Affected(sites, found, inline, not escapes)


def _calls_with_sites(sites: Sites, blocks: Iterable[str]) -> set[str]:
    module = sites.program.module
    calls = (one.text for one in sites.instructions(blocks) if one.opcode == "call")
    return {name for call in calls for name in module.targets(call) if sites.program.does[name]}


def _escapes(sites: Sites, hazard: Hazard) -> bool:
    """Whether the lanes that must meet do so in a function that is called, or in the caller."""
    if not hazard.wait:
        return bool(sites.program.module.targets(hazard.at.text))
    # A loop that only reads holds no lock when it ends.
    if sites.function.definition.is_kernel or hazard.wait.poll.opcode == "load":
        return False
    base = sites.function.base
    polled = set(map(base, hazard.wait.poll.uses)) | set(
        re.findall(r"@[\w.]+", hazard.wait.poll.text)
    )
    later = sites.instructions(sites.flow.after([hazard.branch]) - hazard.wait.blocks)
    writes = (one for one in later if one.opcode in ("store", "atomicrmw", "cmpxchg"))
    return not any(base(one.operand(one.opcode == "store")) in polled for one in writes)


def inlining(text: str, names: set[str]) -> str:
    """Return unoptimised code in which some functions are inlined wherever that can be done."""
    groups = dict(re.findall(r"^attributes (#\d+) = \{(.*)\}", text, re.MULTILINE))

    def attributes(match: re.Match[str]) -> str:
        kept = re.sub(r" (noinline|optnone|alwaysinline)\b", "", groups[match[1]])
        return f" alwaysinline{kept}"

    # The optimiser's copies of a function have its name and a suffix.
    wanted = {name.partition(".")[0] for name in names}
    changes = [
        (function, re.sub(r" (#\d+)", attributes, function.head) + function.body + "\n}")
        for function in ir.definitions(text)
        if function.name in wanted
    ]
    text = ir.replaced(text, changes) + _KEEP_ASSERTIONS
    return ir.declaring(text, "declare void @__assert_fail(ptr, ptr, i32, ptr)")


def resolve(text: str, affected: Iterable[Affected], scheduler: str, wave: int) -> str:
    """Return code in which no hazard is left, to be optimised again. `scheduler` is its own IR."""
    changes = [(function, "") for function in ir.definitions(text) if function.name == _KEEPER]
    for index, (sites, found, _, is_whole) in enumerate(affected):
        name = f"@hipbuild.turns.{index}"
        if found:
            new = (
                turns.rewrite(sites, found, name)
                if is_whole
                else turns.stop(sites, found, _CANNOT, name)
            )
            changes.append((sites.function.definition, new))
    # The first optimisation noted what each kernel does not need, and that may have changed.
    text = re.sub(r' "amdgpu-no-[-\w]+"', "", ir.replaced(text, changes))
    helpers = [
        f"define internal {_bare_head(function)} alwaysinline convergent nounwind {{"
        + re.sub(r" #\d+|, !.*", "", function.body)
        + "\n}"
        for function in ir.definitions(scheduler)
    ]
    helpers += [
        "define internal i64 @hipbuild_ballot(i1 %holds) alwaysinline convergent nounwind {",
        meetings.ballot("%lanes", "%holds", wave),
        "ret i64 %lanes\n}",
    ]
    declared = (re.sub(r" #\d+", "", line) for line in re.findall(r"^declare .*", scheduler, re.M))
    return ir.declaring("\n".join([text, *helpers]), *declared)


def _bare_head(function: ir.Definition) -> str:
    """Return a function's result type, name and parameters."""
    before, _, after = function.head.partition("@")
    return f"{before.split()[-1]} @{after[: after.rindex(')') + 1]}"
