"""Running one compilation as its separate passes.

clang compiles a file once for each target and once for the host, one after another. Running those
commands here lets targets compile in parallel, each with its own precompiled header and depfile.
"""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from hipbuild import files, process
from hipbuild.compiler import portable
from hipbuild.errors import ToolFailed, diagnostic, say
from hipbuild.rocm import hipcc
from hipbuild.toolkit.libraries import missing_header
from hipbuild.toolkit.standin import Toolkit

HOST = "host"

_ARGUMENT = r' "((?:[^"\\]|\\.)*)"'
_ACTIONS = ("-c", "-emit-obj", "-emit-llvm", "-emit-llvm-bc")
_TALLY = re.compile(r"^\d+ (warning|error)s? (and .* )?generated.*\n", re.MULTILINE)


class Step(NamedTuple):
    """One command. A pass that reads the source has a `name`: its target, or `HOST`.

    With a `script`, that is given the command, and does its work by other commands.
    """

    name: str
    command: list[str]
    script: Callable[[list[str]], Script] | None = None

    @property
    def is_frontend(self) -> bool:
        """Whether it takes the options of `clang -cc1`, and not those of gcc."""
        return self.command[1] == "-cc1"

    def plus(self, *options: str) -> Step:
        return self._replace(command=[*self.command, *options])

    def listing_headers(self, depfile: Path) -> Step:
        if self.is_frontend:
            return self.plus("-dependency-file", str(depfile), "-MT", "object", "-sys-header-deps")
        return self.plus("-MD", "-MF", str(depfile), "-MT", "object")

    def doing(self, action: Sequence[str], output: Path) -> Step:
        """Return the pass with another action and output."""
        command = [word for word in self.command if word not in _ACTIONS]
        command[command.index("-o") + 1] = str(output)
        return Step(self.name, [*command, *action])


class Outcome(NamedTuple):
    status: int
    messages: str

    def report(self, what: str) -> None:
        if self.messages:
            say(portable.without_mirror(self.messages.rstrip("\n")))
        for header in re.findall(
            r"error: .*'(.*)' file not found|error: (.*): No such", self.messages
        ):
            if advice := missing_header("".join(header)):
                say(diagnostic("", "note", advice))
        if self.status < 0:
            say(f"hipbuild: error: the compiler was killed by signal {-self.status} in {what}")
        if self.status:
            raise ToolFailed(f"{what} does not compile", self.status)


# Yields commands, is sent how each went, and returns how the whole did.
Script = Generator[list[str], Outcome, Outcome]


def plan(command: Sequence[str], in_hip_mode: bool, scratch: Path) -> list[Step]:
    """Return the steps of a command that compiles one file, and whose `-o` is a separate word."""
    colour = ["-fdiagnostics-color"] if sys.stderr.isatty() else []
    if not in_hip_mode:
        return [Step(HOST, [*command, *colour])]
    environment = {**hipcc.environment(), "TMPDIR": str(scratch)}
    status, listing = process.capture([*command, *colour, "-###"], env=environment)
    errors = re.findall(r"^\S+ .*error: .*\n", listing, re.MULTILINE)
    Outcome(status or bool(errors), "".join(errors)).report(command[-1])
    steps = []
    for line in re.finditer(rf"^(?:{_ARGUMENT})+$", listing, re.MULTILINE | re.DOTALL):
        words = [
            re.sub(r"\\(.)", r"\1", word) for word in re.findall(_ARGUMENT, line[0], re.DOTALL)
        ]
        steps.append(Step(_pass_name(words), words))
        # Older versions of clang keep a target's files in a folder that they would have made.
        for folder in re.findall(rf"{re.escape(str(scratch))}/[^/\0]+(?=/)", "\0".join(words)):
            os.makedirs(folder, exist_ok=True)
    return steps


def _pass_name(words: list[str]) -> str:
    if words[1] != "-cc1" or words[words.index("-x") + 1] != "hip":
        return ""
    if "-fcuda-is-device" not in words:
        return HOST
    features = re.findall(r"\0([+-](?:xnack|sramecc))(?=\0)", "\0".join(words))
    return words[words.index("-target-cpu") + 1] + "".join(features)


def run(
    toolkit: Toolkit,
    steps: Sequence[Step],
    verbose: bool,
    host_waits: bool = True,
    launcher: Sequence[str] = (),
) -> Outcome:
    """Run the passes side by side where cores are free, and then the other steps.

    The host pass of an object waits, because it embeds the device code.
    """
    early = [step for step in steps if step.name and not (step.name == HOST and host_waits)]
    messages: dict[str, None] = {}
    with _cores(toolkit, max(1, len(early))) as width:
        batches = [early[first : first + width] for first in range(0, len(early), width)]
        batches += [[step] for step in steps if step not in early]
        for batch in batches:
            for status, text in _follow(batch, verbose, launcher):
                # Every pass reads the same source, and mostly has the same to say about it.
                if status:
                    messages.clear()
                messages[text] = None
                if status:
                    return Outcome(status, "".join(messages))
    return Outcome(0, "".join(messages))


def _follow(steps: Sequence[Step], verbose: bool, launcher: Sequence[str]) -> list[Outcome]:
    """Take several steps to their ends, running one command of each at a time."""
    scripts = [(step.script or _as_it_is)(step.command) for step in steps]
    pending = {index: next(script) for index, script in enumerate(scripts)}
    ended: dict[int, Outcome] = {}
    while pending:
        commands = [[*(launcher if steps[i].name else ()), *words] for i, words in pending.items()]
        for index, outcome in zip(list(pending), _run_together(commands, verbose), strict=True):
            try:
                pending[index] = scripts[index].send(outcome)
            except StopIteration as end:
                ended[index] = end.value
                del pending[index]
    return [ended[index] for index in sorted(ended)]


def _as_it_is(command: list[str]) -> Script:
    return (yield command)


def _run_together(commands: Sequence[list[str]], verbose: bool) -> list[Outcome]:
    with ExitStack() as stack:
        running = []
        for command in commands:
            if verbose:
                say(f"+ {shlex.join(command)}")
            log = stack.enter_context(open(os.memfd_create("messages"), "w+b"))
            child = stack.enter_context(process.start(command, stdout=log, stderr=log))
            running.append((child, log))
        results = []
        for child, log in running:
            child.wait()
            log.seek(0)
            text = log.read().decode(errors="replace")
            results.append(Outcome(child.returncode, _TALLY.sub("", text)))
        return results


@contextmanager
def _cores(toolkit: Toolkit, wanted: int) -> Iterator[int]:
    """Claim up to `wanted` of the job slots that all of this user's builds share; at least one."""
    claimed = 0
    with ExitStack() as stack:
        for slot in range(toolkit.jobs or process.default_jobs()):
            if claimed < wanted:
                lock = files.locked(toolkit.cache.root / f"slot-{slot}", wait=False)
                claimed += stack.enter_context(lock)
        yield max(1, claimed)
