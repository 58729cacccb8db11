"""Which of the compiler's options make a difference to a precompiled header."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from hipbuild.compiler import commands
from hipbuild.compiler.plan import Kind, Plan

_LEVEL = re.compile(r"-O[123]?")
_PATH_MAP = re.compile(r"-f(?:file|macro)-prefix-map=([^=]*)=.*", re.DOTALL)
# clang applies these to what it reads from one. -Wdeprecated and -g3 bear on macros.
_LATER = re.compile(r"-g[012]?|-W(?![pal],|error|(no-)?deprecated$).*")


def shaping(plan: Plan) -> list[str]:
    """Return those in which all the users of one must agree, less macros and paths."""
    words = commands.options(plan)
    words = [w for w in words if not (w.startswith("-fdebug-prefix-map=") or _PATH_MAP.match(w))]
    if plan.kind is Kind.HOST:
        return words
    given = [w for w in plan.request.host_flags if _LATER.fullmatch(w) or _LEVEL.fullmatch(w)]
    # Source can tell whether it is optimised, but not how much.
    is_optimised = bool(_LEVEL.fullmatch(level(plan)))
    kept = [word for word in words if word not in given and word not in ("-Xarch_host", "-O3")]
    return [*kept, str(is_optimised)]


def level(plan: Plan) -> str:
    """Return the last -O option that is for the host's code."""
    pairs = reversed(list(pairwise(commands.options(plan))))
    own = (word for before, word in pairs if before == "-Xarch_host" or before[:2] != "-X")
    return next((word for word in own if word.startswith("-O")), "")


def path_maps(plan: Plan, inputs: Sequence[str]) -> list[str]:
    """Return those that may change `__FILE__` in some headers."""
    maps = filter(None, map(_PATH_MAP.fullmatch, commands.options(plan)))
    return [one[0] for one in maps if any(path.startswith(one[1]) for path in inputs)]
