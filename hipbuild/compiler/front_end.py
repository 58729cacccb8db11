"""Learning whether a file compiles, without making its machine code."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from hipbuild.compiler import attempts
from hipbuild.compiler.passes import HOST, Outcome, Step, Workspace
from hipbuild.compiler.plan import Plan

# What is an error only where it is reached, in unoptimised IR: assembly, and calls.
_REFUSALS = (b'".error ', b'"dontcall-error"')


class _FrontEnd(Workspace):
    """Runs every pass, even after one has failed, and stops each before the optimiser."""

    may_be_refused = False

    def run(self, steps: Sequence[Step], host_waits: bool = True) -> Outcome:
        text, outcomes = self.scratch / "unoptimised.ll", []
        for step in (step for step in steps if step.name):
            is_host = step.name == HOST
            action = ["-fsyntax-only"] if is_host else ["-emit-llvm", "-disable-llvm-passes"]
            if step.is_frontend:
                action += "-ferror-limit", "0"
            outcomes.append(super().run([step.doing(action, text)]))
            if not is_host and not outcomes[-1].status:
                self.may_be_refused |= any(map(text.read_bytes().__contains__, _REFUSALS))
        failed = [outcome for outcome in outcomes if outcome.status]
        messages = dict.fromkeys(outcome.messages for outcome in failed)
        return failed[0]._replace(messages="".join(messages)) if failed else Outcome(0, "")


def examine(plan: Plan, options: Sequence[str]) -> None:
    """Report a file's errors as a compilation would, with the same repairs.

    Only the optimiser can tell whether a refusal is reached, so a file with one is compiled.
    """
    toolkit, verbose = plan.toolkit, plan.request.verbose
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as folder:
        scratch, output = Path(folder), os.path.join(folder, "unused")
        work = _FrontEnd(toolkit, scratch, verbose, is_observed=False)
        plan = attempts.run(plan, ["-c", *options], output, work).plan
        if work.may_be_refused:
            whole = Workspace(toolkit, scratch, verbose, is_observed=False)
            attempts.run(plan, ["-c", "--cuda-device-only", *options], output, whole)
