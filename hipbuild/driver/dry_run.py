"""`nvcc --dryrun`: the commands that a shell can run to the same effect."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections.abc import Iterator, Sequence

from hipbuild.compiler import commands, device_link, link
from hipbuild.compiler.plan import Kind, Plan
from hipbuild.errors import say
from hipbuild.nvcc.parse import VARIABLES
from hipbuild.nvcc.request import Request
from hipbuild.toolkit.standin import Toolkit

DEVICE_LINK = "device-link"


def describe(
    toolkit: Toolkit, request: Request, arguments: Sequence[str], plans: Sequence[Plan]
) -> None:
    """Translation and the step on the device IR are hipbuild's own work, so those call it back."""
    driver = _begin(toolkit, arguments)
    if request.mode == "compile":
        for index, plan in enumerate(plans):
            _compile(driver, plan, index, request.output_for(plan.source, ".o"))
    elif request.mode in ("link", "run", "archive"):
        scratch = os.path.join(tempfile.gettempdir(), f"hipbuild-{os.urandom(6).hex()}")
        _command(["mkdir", "-m", "700", scratch])
        for index, plan in enumerate(plans):
            _compile(driver, plan, index, plan.source.object_in(scratch, index))
        for command in _combining(toolkit, request, driver, scratch):
            _command(command)
    else:
        for plan in plans:
            _explain(plan)
        _command(_step(driver, ""))


def describe_unread(toolkit: Toolkit, arguments: Sequence[str]) -> None:
    """For sources that are not there: builds name those to learn the toolkit's folders."""
    _command(_step(_begin(toolkit, arguments), ""))


def _begin(toolkit: Toolkit, arguments: Sequence[str]) -> list[str]:
    """Print the variables that the driver reads, and return the command that calls it back."""
    for name in filter(os.environ.get, VARIABLES):
        say(f"#$ export {name}={shlex.quote(os.environ[name])}")
    words = (word for word in arguments if word not in ("-dryrun", "--dryrun"))
    return [str(toolkit.nvcc), *words]


def _compile(driver: Sequence[str], plan: Plan, index: int, output: str) -> None:
    if plan.kind.in_hip_mode or plan.kind is Kind.HOST_BY_CLANG or plan.request.dependencies:
        _explain(plan)
        _command(_step(driver, f"{index}:{output}"))
    else:
        _command([*commands.reading(plan), "-c", *commands.agreement(plan), "-o", output])


def _combining(
    toolkit: Toolkit, request: Request, driver: Sequence[str], scratch: str
) -> Iterator[list[str]]:
    output, items = request.combined_output, request.items_with_objects_in(scratch)
    if request.mode == "archive":
        yield ["rm", "-f", "--", output]
        yield link.archive_command(request, items, output)
    else:
        is_relocatable = request.relocatable or device_link.unlinked(request, items)
        if is_relocatable and not request.no_device_link:
            yield _step(driver, f"{DEVICE_LINK}:{scratch}")
            items.insert(0, f"{scratch}/{DEVICE_LINK}.o")
        yield link.command(toolkit, request, items, output)
    yield ["rm", "-r", scratch]
    if request.mode == "run":
        yield [os.path.abspath(output), *request.run_arguments]


def _step(driver: Sequence[str], part: str) -> list[str]:
    return [driver[0], f"--hipbuild-only={part or 'all'}", *driver[1:]]


def _command(words: Sequence[str]) -> None:
    say(f"#$ {shlex.join(words)}")


def _explain(plan: Plan) -> None:
    text = f"{plan.source.path} is read by: {shlex.join(commands.reading(plan))}"
    say("\n".join(f"# {line}" for line in text.splitlines()))
