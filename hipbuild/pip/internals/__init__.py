"""Running pip in this process, with a step of ours between reading its arguments and resolving.

So pip alone reads its command line, requirements files, configuration and credentials. pip has no
API for this. All that touches its internals, and every fork on its version, is in this package.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn

from hipbuild.errors import HipBuildError, ToolFailed
from hipbuild.pip import failure
from hipbuild.pip.internals.access import explained, pip_module, with_known_pip
from hipbuild.pip.internals.resolving import Package, Pip
from hipbuild.pip.output import masked

__all__ = ["Package", "Pip", "run"]


def run(
    action: str,
    words: Sequence[str],
    before: Callable[[Pip], None],
    after: Callable[[Pip], None],
) -> None:
    """Run `pip ACTION WORDS`, with a step before it resolves and one before it changes anything."""
    with with_known_pip():
        command = pip_module("commands").create_command(action, isolated="--isolated" in words)
        make_resolver, run_command = command.make_resolver, command.run
    failures: list[HipBuildError] = []
    operands: list[str] = []

    def resolve(resolver: Any, parts: Any, requirements: Any, **options: Any) -> Any:
        del resolver.resolve
        pip = Pip(requirements, resolver, parts)
        before(pip)
        resolved = pip.resolve(**options)
        after(pip)
        return resolved

    def make_our_resolver(**parts: Any) -> Any:
        resolver = make_resolver(**parts)
        resolver.resolve = partial(resolve, resolver, parts | {"words": operands})
        return resolver

    def run_and_keep_our_errors(options: Any, arguments: list[str]) -> Any:
        operands.extend(arguments)
        try:
            with with_known_pip():
                return run_command(options, arguments)
        except HipBuildError as error:
            failures.append(error)
            return 1

    def refuse(message: str) -> NoReturn:
        raise HipBuildError(masked(message), f"See `pip {action} --help`.")

    command.make_resolver, command.run = make_our_resolver, run_and_keep_our_errors
    command.parser.error = refuse
    with explained(f"pip {action} cannot start"), _failed_commands() as outputs:
        status = command.main(["--use-pep517", *words])
    if status and outputs:
        cause = failures[0].cause if failures else "pip cannot build a package"
        raise failure.explained(cause, masked(outputs[0]).splitlines())
    if failures:
        raise failures[0]
    if status:
        raise ToolFailed(f"pip failed with status {status}", status)


@contextmanager
def _failed_commands() -> Iterator[list[str]]:
    """Collect the output of the commands that pip runs itself, and reports as failed."""
    outputs: list[str] = []

    def collect(record: logging.LogRecord) -> bool:
        arguments: Any = record.args
        for error in arguments or ():
            is_failure = isinstance(error, pip_module("exceptions").InstallationSubprocessError)
            # It is between two lines of pip's. With -v, it has been shown and is not kept.
            if is_failure and (output := str(error.context).splitlines()[1:-1]):
                outputs.append("\n".join(output))
        return True

    logger = logging.getLogger("pip.subprocessor")
    logger.addFilter(collect)
    try:
        yield outputs
    finally:
        logger.removeFilter(collect)
