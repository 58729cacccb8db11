"""Telling the packages in a pip command line from its options."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from hipbuild import files, process, settings
from hipbuild.cache import Cache
from hipbuild.errors import HipBuildError

PIP = (sys.executable, "-m", "pip")

_HELP_LINE = re.compile(r"^  (?:(-\w), )?(--[\w-]+)( <)?", re.MULTILINE)
_MAX_NESTING = 32


class Wanted(NamedTuple):
    """A package as the user wrote it. One that is `listed` comes from a requirements file."""

    text: str
    editable: bool = False
    listed: bool = False


class Arguments:
    def __init__(self, action: str, words: Sequence[str]) -> None:
        self.action = action
        self.wanted: list[Wanted] = []
        #: Each option by its long name, with its value if it has one.
        self.options: list[tuple[str, ...]] = []
        self._read(words, Path(), depth=0)
        if not self.wanted:
            raise HipBuildError("no package is named", f"For example: hipbuild pip {action} .")

    def has(self, name: str) -> bool:
        return any(option[0] == name for option in self.options)

    def words_for(self, command: str, without: Sequence[str] = ()) -> list[str]:
        """Return the options that another of pip's commands also takes."""
        known = _options_of(command)
        kept = (
            option for option in self.options if option[0] in known and option[0] not in without
        )
        return ["=".join(option) for option in kept]

    def _read(self, words: Sequence[str], folder: Path, depth: int) -> None:
        parsed = _parser(self.action).parse_intermixed_args(words, argparse.Namespace(options=[]))
        self.wanted += map(Wanted, parsed.packages)
        for name, *value in parsed.options:
            if name == "--editable":
                self.wanted.append(Wanted(value[0], editable=True))
            elif name == "--requirement":
                self._read_file(folder / value[0], depth + 1)
            elif name == "--constraint" and "://" not in value[0]:
                self.options.append((name, str(folder / value[0])))
            else:
                self.options.append((name, *value))

    def _read_file(self, path: Path, depth: int) -> None:
        if depth > _MAX_NESTING:
            raise HipBuildError("requirements files include each other", place=str(path))
        for line in _logical_lines(path):
            if line.startswith("-"):
                self._read(shlex.split(line), path.parent, depth)
            elif re.search(r"\s--?[a-zA-Z]", line):
                raise HipBuildError(
                    f"options of a single requirement, such as hashes, are not supported: {line}",
                    "A wheel that is built here cannot match a published hash. Install the other\n"
                    "packages with pip, and name only the CUDA ones to hipbuild.",
                    place=str(path),
                )
            else:
                self.wanted.append(Wanted(line, listed=True))


def _logical_lines(path: Path) -> Iterator[str]:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise HipBuildError(f"cannot read the requirements in {path}: {error.strerror}") from None
    if "\0" in text:
        raise HipBuildError("this file is in UTF-16", "Save it as UTF-8.", place=str(path))
    for line in text.replace("\\\n", "").splitlines():
        if line := re.sub(r"(^|\s)#.*", "", line).strip():
            yield re.sub(r"\$\{(\w+)\}", lambda name: os.environ.get(name[1], name[0]), line)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise HipBuildError(message, f"See `{self.prog} --help`.")


class _Collect(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        namespace.options.append((self.option_strings[-1], *(values or ())))


@cache
def _parser(command: str) -> _Parser:
    parser = _Parser(prog=f"pip {command}", add_help=False)
    parser.add_argument("packages", nargs="*")
    for name, (short, takes_value) in _options_of(command).items():
        spellings = filter(None, (short, name))
        parser.add_argument(*spellings, nargs=int(takes_value), action=_Collect, dest="unused")
    return parser


@cache
def _options_of(command: str) -> dict[str, tuple[str, bool]]:
    """Ask the installed pip, whose options change from one release to the next."""
    store = Cache.open(settings.load())
    name = files.digest(command, [pip.version for pip in metadata.distributions(name="pip")])
    text = store.load("pip-help", name)
    if not text:
        plain = {**os.environ, "NO_COLOR": "1", "COLUMNS": "200"}
        status, text = process.capture([*PIP, command, "--help"], env=plain)
        if status:
            raise HipBuildError(
                f"pip does not run in {sys.executable}: {text.strip()}",
                "Install it with `python -m ensurepip`, or use `hipbuild run -- uv pip install`.",
            )
        store.save("pip-help", name, text)
    return {name: (short, bool(value)) for short, name, value in _HELP_LINE.findall(text)}
