"""Running one compilation as its separate passes.

clang compiles a file once for each target and once for the host, one after another. Running those
commands here lets targets compile in parallel, each with its own precompiled header and depfile.
"""

from __future__ import annotations

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from hipbuild import components, files, process
from hipbuild.compiler import portable
from hipbuild.errors import ToolFailed, diagnostic, say
from hipbuild.record.observer import Observer, Seen
from hipbuild.rocm import hipcc
from hipbuild.toolkit.standin import Toolkit

HOST = "host"

_ARGUMENT = r' "((?:[^"\\]|\\.)*)"'
_ACTIONS = ("-c", "-emit-obj", "-emit-llvm", "-emit-llvm-bc", "-fsyntax-only")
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
    #: The name of the pass that failed, if it is known.
    failed: str = ""

    def report(self, what: str) -> None:
        if self.messages:
            say(portable.without_mirror(self.messages.rstrip("\n")))
        for header in re.findall(
            r"error: .*'(.*)' file not found|error: (.*): No such", self.messages
        ):
            if absent := components.absent_with("".join(header)):
                say(diagnostic("", "note", absent.remedy))
        if self.status < 0:
            say(f"hipbuild: error: the compiler was killed by signal {-self.status} in {what}")
        if self.status:
            raise ToolFailed(f"{what} does not compile", self.status)


# Yields commands, is sent how each went, and returns how the whole did.
Script = Generator[list[str], Outcome, Outcome]


class Workspace:
    """Runs the commands of one job, with a folder for their temporary files."""

    def __init__(self, toolkit: Toolkit, scratch: Path, verbose: bool, is_observed: bool) -> None:
        self.scratch = scratch
        #: Goes before each pass.
        self.launcher: Sequence[str] = ()
        self._toolkit = toolkit
        self._verbose = verbose
        clang = toolkit.compiler.clang
        self._observer = Observer(toolkit.cache, clang, scratch) if is_observed else None

    def seen(self) -> Seen:
        assert self._observer
        return self._observer.seen()

    def steps(self, command: Sequence[str], in_hip_mode: bool) -> list[Step]:
        """Return the steps of a command for one file, whose `-o` is a separate word."""
        colour = ["-fdiagnostics-color"] if sys.stderr.isatty() else []
        if not in_hip_mode:
            return [Step(HOST, [*command, *colour])]
        scratch = str(self.scratch)
        environment = self._environment(command, {**hipcc.environment(), "TMPDIR": scratch})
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
            for folder in re.findall(rf"{re.escape(scratch)}/[^/\0]+(?=/)", "\0".join(words)):
                os.makedirs(folder, exist_ok=True)
        return steps

    def run(self, steps: Sequence[Step], host_waits: bool = True) -> Outcome:
        """Run the passes side by side where cores are free, and then the other steps.

        The host pass of an object waits, because it embeds the device code.
        """
        early = [step for step in steps if step.name and not (step.name == HOST and host_waits)]
        messages: dict[str, None] = {}
        with _cores(self._toolkit, max(1, len(early))) as width:
            batches = [early[first : first + width] for first in range(0, len(early), width)]
            batches += [[step] for step in steps if step not in early]
            for batch in batches:
                for step, (status, text, _) in zip(batch, self._follow(batch), strict=True):
                    # Every pass reads the same source, and mostly has the same to say about it.
                    if status and step.name:
                        messages.clear()
                    messages[text] = None
                    if status:
                        return Outcome(status, "".join(messages), step.name)
        return Outcome(0, "".join(messages))

    def _follow(self, steps: Sequence[Step]) -> list[Outcome]:
        """Take several steps to their ends, running one command of each at a time."""
        scripts = [(step.script or _as_it_is)(step.command) for step in steps]
        pending = {index: next(script) for index, script in enumerate(scripts)}
        ended: dict[int, Outcome] = {}
        while pending:
            commands = [[*(self.launcher if steps[i].name else ()), *pending[i]] for i in pending]
            for index, outcome in zip(list(pending), self._run_together(commands), strict=True):
                try:
                    pending[index] = scripts[index].send(outcome)
                except StopIteration as end:
                    ended[index] = end.value
                    del pending[index]
        return [ended[index] for index in sorted(ended)]

    def _run_together(self, commands: Sequence[list[str]]) -> list[Outcome]:
        with ExitStack() as stack:
            running = []
            for command in commands:
                if self._verbose:
                    say(f"+ {shlex.join(command)}")
                log = stack.enter_context(open(os.memfd_create("messages"), "w+b"))
                options = {"stdout": log, "stderr": log, "env": self._environment(command)}
                running.append((stack.enter_context(process.start(command, **options)), log))
            results = []
            for child, log in running:
                child.wait()
                log.seek(0)
                text = log.read().decode(errors="replace")
                results.append(Outcome(child.returncode, _TALLY.sub("", text)))
            return results

    def _environment(
        self, command: Sequence[str], base: Mapping[str, str] = os.environ
    ) -> Mapping[str, str]:
        # clang takes relative paths from this, and the overlay knows the folder by its real name.
        environment = {**base, "PWD": os.getcwd()}
        return self._observer.watch(command, environment) if self._observer else environment


@contextmanager
def workspace(toolkit: Toolkit, verbose: bool, is_observed: bool = False) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as folder:
        yield Workspace(toolkit, Path(folder), verbose, is_observed)


def _pass_name(words: list[str]) -> str:
    if words[1] != "-cc1" or words[words.index("-x") + 1] != "hip":
        return ""
    if "-fcuda-is-device" not in words:
        return HOST
    features = re.findall(r"\0([+-](?:xnack|sramecc))(?=\0)", "\0".join(words))
    return words[words.index("-target-cpu") + 1] + "".join(features)


def _as_it_is(command: list[str]) -> Script:
    return (yield command)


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
