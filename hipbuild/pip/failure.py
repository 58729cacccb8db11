"""Finding the first real error in the output of a build that failed.

Builds try things that may fail, and every program above the one that did fail adds an error of its
own. So this takes the last command that failed before the build stopped, and its first error.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from hipbuild import terminal
from hipbuild.errors import HipBuildError

_MOST_LINES = 14

# What came before one of these did not stop the build.
_WENT_ON = re.compile(
    r"running \w+$|-- Configuring done|Build targets in project|.*make.*: \[.*\(ignored\)$"
    r"|.*the optional module .* is left out|.*building extension .* failed"
)
_NINJA_FAILED = re.compile(r"FAILED: ")
_NINJA_NEXT = re.compile(r"\[\d+/\d+\] |FAILED: |ninja: ")
_MAKE_FAILED = re.compile(r"\S*make(\[\d+\])?: \*\*\* \[")
_CONFIGURING = re.compile(r"CMake Error|\S*meson\S*:\d+:\d+: ERROR: ")
_ERROR = re.compile(
    r"(?!.*?: (warning|note): )\S.*?(: (fatal )?error: |: undefined reference to |: multiple def)"
    r"|\S*\bld(\.\w+)?: (cannot |.*: undefined)|.*: (command )?not found$|\S+\.p(yx|xd):\d+:\d+: "
    r"|.*: \*\*\* (?!\[|Waiting)|\S*make\S*: .*: No such file"
)
# Errors that follow from an earlier one.
_CONSEQUENCE = re.compile(
    r"collect2: |.*: error: (linker command failed|the build failed)|.*\.o\b.*: No such file"
)
# Where one command's output gives way to the next one's.
_COMMAND_BEGINS = re.compile(r"\S*(cc|\+\+|clang)(-\d+)? .*-o ")
_COMMAND_ENDS = re.compile(
    r"(\d+ warnings? and )?\d+ errors? generated|compilation terminated|collect2: |hipbuild: error:"
    r"|.*: error: linker command failed|hipbuild: .* does not compile$"
)
_NVCC_FAILED = re.compile(r"hipbuild: (?!error: )(.*) does not compile$")
# The lines before and after an error that belong to it.
_LEADS_IN = re.compile(r".*: [Ii]n (\w+ )?(function|instantiation) |.*:\d+: +required from here")
_GOES_ON = re.compile(r"\s|(?!hipbuild: ).*: note: |>>> ")
_OUR_ADVICE = re.compile(r"hipbuild: (note: |error: this file does not compile)")
_FRAME = re.compile(r'  File "(.*)", line (\d+)')
_LIBRARY = re.compile(r"<frozen |.*/lib(64)?/python[\d.]*/|.*-packages/")
_VERDICT = re.compile(r"(?i:error): ")
# A script's last words, when they only say that something which it ran has failed.
_BLAMES_A_COMMAND = re.compile(
    r"(?i).*(\b(command|build|compil|link|nvcc|c?make|ninja)\w*\b.*\b(fail|error|exit)"
    r"|\b(fail\w*|error|could not|unable)\b.*\b(build|compil|link|nvcc|c?make|ninja)"
    r"|CalledProcessError|CompileError|LinkError|AssertionError$)"
)

# For the errors of other programs. hipbuild's own come with theirs.
_REMEDIES = {
    r"No module named": "The build needs that module. Add it to build-system.requires, or install "
    "it\nand add --no-build-isolation.",
    r"No matching distribution": "Make that requirement available to pip, or install what the "
    "build needs\nand add --no-build-isolation.",
    r"Killed|killed by signal 9": "It may have run out of memory. Lower HIPBUILD_JOBS.",
    r"No space left": "Free some space, or set TMPDIR to a larger disk.",
    r"file not found|fatal error: .*No such file": "Install the package that has this header, or "
    "add its folder to CPATH.",
    r"cannot find -l|unable to find library": "Install the package that has this library, or add "
    "its folder to LIBRARY_PATH.",
    r"Could NOT find|Could not find a package|Dependency .* not found": "Install it, or add its "
    "folder to CMAKE_PREFIX_PATH or PKG_CONFIG_PATH.",
    r"(?m): (command )?not found$|make\S*: .*: No such file": "Install that program, or add its "
    "folder to PATH.",
    r"undefined (reference|symbol)": "Nothing that is linked defines it. A source or a library is "
    "missing from the link.",
    r"\n +\d+ \| ": "`hipbuild check --compile` on its source lists the errors of every file.",
}


def explained(cause: str, output: Sequence[str], advice: str = "") -> HipBuildError:
    """Return the error to end with, once `output` has been shown."""
    found = first_error(output)
    if not found:
        return HipBuildError(f"{cause}, and its build printed nothing", advice)
    text = "\n".join(map(terminal.printable, found))
    has_remedy = any(line.startswith("hipbuild: ") for line in found) and len(found) > 1
    fixes = [fix for sign, fix in _REMEDIES.items() if not has_remedy and re.search(sign, text)]
    return HipBuildError(f"{cause}. From its output above:", "\n".join([text, *fixes[:1], advice]))


def first_error(output: Sequence[str]) -> list[str]:
    """Return the error with the lines that belong to it, or else the last lines."""
    lines = [terminal.without_colour(line).expandtabs().rstrip() for line in output]
    while lines and (not lines[-1] or _WENT_ON.match(lines[-1])):
        lines.pop()
    lines = lines[_last(_WENT_ON, lines) + 1 :]
    if (start := _first(_NINJA_FAILED, lines)) >= 0:
        said = list(takewhile(lambda line: not _NINJA_NEXT.match(line), lines[start + 1 :]))
        return _of_tool(said) or _of_python(said) or _tail(said) or [lines[start]]
    if (end := _first(_MAKE_FAILED, lines)) >= 0:
        # With -j, other commands are echoed in the middle of one's errors.
        said = [line for line in lines[:end] if not _COMMAND_BEGINS.match(line)]
        return _of_tool(said) or _of_python(said) or _tail(lines[: end + 1])
    verdict = _of_python(lines)
    if verdict and not _BLAMES_A_COMMAND.match(verdict[0]):
        return verdict
    if not (found := _of_tool(lines)):
        return verdict or _tail(lines)
    is_tools = any(p.match(lines[-1]) for p in (_ERROR, _GOES_ON, _COMMAND_ENDS, _BLAMES_A_COMMAND))
    if verdict or is_tools or _CONFIGURING.match(found[0]):
        return found
    # A script has left with words of its own, which may or may not be about that error.
    return [*found, "...", lines[-1]]


def _of_tool(lines: list[str]) -> list[str]:
    """Return the first error of CMake or Meson, or else of the last compiler or linker."""
    if (start := _first(_CONFIGURING, lines)) >= 0:
        rest = takewhile(
            lambda line: not line or line.startswith((" ", "Call ")), lines[start + 1 :]
        )
        return [lines[start], *filter(None, rest)][:_MOST_LINES]
    # gcc does not always mark the end of its errors, but those of a file begin by naming it.
    if (end := _last(_NVCC_FAILED, lines)) >= 0:
        place = re.escape(_NVCC_FAILED.sub(r"\1:", lines[end]))
        lines = lines[max(0, _first(re.compile(f".*{place}"), lines)) :]
    start, is_next_command = -1, True
    for index, line in enumerate(lines):
        if _OUR_ADVICE.match(line) and start >= 0:
            continue
        if is_next_command and _ERROR.match(line) and not _CONSEQUENCE.match(line):
            start, is_next_command = index, False
        is_next_command |= bool(_COMMAND_BEGINS.match(line) or _COMMAND_ENDS.match(line))
    if start < 0:
        return []
    lead = [line for line in lines[max(0, start - 1) : start] if _LEADS_IN.match(line)]
    error = [*lead, lines[start], *takewhile(_GOES_ON.match, lines[start + 1 :])]
    return [*error[:_MOST_LINES], *_our_advice(lines[start:])]


def _our_advice(lines: list[str]) -> list[str]:
    """Return what the stand-in nvcc added when the compiler had finished."""
    start, end = _first(_OUR_ADVICE, lines), _first(_NVCC_FAILED, lines)
    return lines[start:end] if 0 < start < end else []


def _of_python(lines: list[str]) -> list[str]:
    """Return the last exception, at its place in the project; or the error of setuptools or pip."""
    last_frame = _last(_FRAME, lines)
    if (verdict := _last(_VERDICT, lines)) > last_frame:
        while verdict and _VERDICT.match(lines[verdict - 1]):
            verdict -= 1
        return _message(lines[verdict:])
    if last_frame < 0:
        return []
    place, index = "", last_frame
    while index >= 0 and lines[index].startswith(" "):
        if not place and (frame := _FRAME.match(lines[index])) and not _LIBRARY.match(frame[1]):
            # setuptools runs setup.py from a string.
            place = f"{'setup.py' if frame[1] == '<string>' else frame[1]}:{frame[2]}: "
        index -= 1
    raised = (i for i in range(last_frame, len(lines)) if not lines[i].startswith(" "))
    found = _message(lines[next(raised, len(lines)) :])
    # An exception that was handled is followed by whatever did end the build.
    if not found or _of_tool(lines[last_frame:]):
        return []
    return [place + found[0], *found[1:]]


def _message(lines: list[str]) -> list[str]:
    return list(filter(None, lines))[:_MOST_LINES]


def _tail(lines: list[str]) -> list[str]:
    return list(filter(None, lines))[-5:]


def _first(pattern: re.Pattern[str], lines: Sequence[str]) -> int:
    return next((index for index, line in enumerate(lines) if pattern.match(line)), -1)


def _last(pattern: re.Pattern[str], lines: Sequence[str]) -> int:
    return max((index for index, line in enumerate(lines) if pattern.match(line)), default=-1)
