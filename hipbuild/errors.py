"""The errors that users are meant to see, and the one place that turns them into text."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable


class HipBuildError(Exception):
    """A problem that the user can fix: its cause, the way out and, if it has one, its place."""

    def __init__(self, cause: str, remedy: str = "", *, place: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.place = place

    def __str__(self) -> str:
        return diagnostic(self.place, "error", self.cause, self.remedy)


class ToolFailed(HipBuildError):
    """A program failed, and has already said why."""

    def __init__(self, cause: str, status: int) -> None:
        super().__init__(cause)
        self.status = status if status > 0 else 128 - status


def diagnostic(place: str, severity: str, cause: str, remedy: str = "") -> str:
    """Format a message the way compilers do, so that editors can jump to it."""
    lines = [f"{place or 'hipbuild'}: {severity}: {cause}"]
    return "\n  ".join(lines + remedy.splitlines())


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Return a sentence, with a trailing space, that names the closest choice; or nothing."""
    import difflib

    close = difflib.get_close_matches(word, list(choices), n=1)
    return f"Did you mean {close[0]}? " if close else ""


def say(text: str) -> None:
    """Write one message to standard error, whole even when parallel jobs share it."""
    sys.stderr.write(text + "\n")
    sys.stderr.flush()


def exit_status(action: Callable[[], int]) -> int:
    """Run a command, reporting expected failures as one message with no traceback."""
    try:
        return action()
    except ToolFailed as error:
        return error.status
    except HipBuildError as error:
        say(str(error))
    except BrokenPipeError:
        return 141
    except OSError as error:
        say(str(from_os_error(error)))
    except KeyboardInterrupt:
        return 130
    return 1


def from_os_error(error: OSError) -> HipBuildError:
    """Describe a failed file operation, such as a write to a full disk."""
    import errno

    remedies = {
        errno.ENOSPC: "Free some space; `hipbuild cache clean` empties hipbuild's own cache.",
        errno.EACCES: "Check the permissions of that path.",
    }
    cause = error.strerror or str(error)
    if error.filename:
        cause = f"{error.filename}: {cause}"
    return HipBuildError(cause, remedies.get(error.errno or 0, ""))
