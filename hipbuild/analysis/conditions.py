"""Whether a place is compiled, as far as one file and some known macros can tell."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable, Mapping
from itertools import islice, pairwise
from typing import NamedTuple

from hipbuild import components
from hipbuild.analysis.constants import Lookup, Value, evaluate
from hipbuild.settings import Settings
from hipbuild.translate.branches import Branches
from hipbuild.translate.lexer import Directive, Source


class Macro(NamedTuple):
    """A macro that is known to be defined, or known not to be."""

    defined: bool
    value: Value = None


UNDEFINED = Macro(False, 0)
Macros = Mapping[bytes, Macro]

_SET = (
    b"__CUDACC__ __NVCC__ __linux__ __linux __unix__ "
    b"__CUDACC_EXTENDED_LAMBDA__ __CUDACC_RELAXED_CONSTEXPR__"
).split()
_OF_HIP = (b"__HIP__", b"__HIPCC__", b"__HIP_PLATFORM_AMD__")
_UNSET = (
    b"__HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_NVCC__ __CUDACC_RTC__ __HIPCC_RTC__ _NVHPC_CUDA "
    b"__NVCOMPILER _WIN32 _WIN64 WIN32 WIN64 __WIN32__ __WINDOWS__ __TOS_WIN__ _MSC_VER __CYGWIN__ "
    b"__MINGW32__ __APPLE__ __MACH__ __ANDROID__ __QNX__ DOXYGEN"
).split()
_ONLY_NVIDIA = re.compile(rb"__CUDA_ARCH_(?:FEAT_\w+|(?:FAMILY_)?SPECIFIC__)")
# The switch by which a project turns its GPU code on.
_WITH_CUDA = re.compile(rb"_*(?:[A-Z0-9]+_)?(?:USE|WITH|HAVE|ENABLE)_CUDA_*|GOOGLE_CUDA")
_MAX_TOKENS = 1000


def predefined(settings: Settings, on_device: bool) -> dict[bytes, Macro]:
    """Return the macros that one pass of an AMD build is known to have, or to lack."""
    major, minor = settings.cuda
    version = Macro(True, settings.cuda_version_macro)
    on_port = Macro(True, 1) if settings.route == "port" else UNDEFINED
    return {
        **dict.fromkeys(_OF_HIP, on_port),
        **dict.fromkeys(_SET, Macro(True, 1)),
        **dict.fromkeys(_UNSET, UNDEFINED),
        **{one.version_macro.encode(): version for one in components.ALL if one.version_macro},
        **dict.fromkeys((b"__cplusplus", b"__GNUC__"), Macro(True)),
        b"__CUDACC_VER_MAJOR__": Macro(True, major),
        b"__CUDACC_VER_MINOR__": Macro(True, minor),
        b"__CUDA_ARCH__": Macro(True, settings.cuda_arch_macro) if on_device else UNDEFINED,
        b"__HIP_DEVICE_COMPILE__": on_port if on_device else UNDEFINED,
    }


def from_flags(flags: list[str] | tuple[str, ...]) -> dict[bytes, Macro]:
    """Read options such as -DNAME=2 and -UNAME."""
    macros = {}
    for flag in flags:
        name, has_value, text = flag[2:].encode(errors="replace").partition(b"=")
        value = evaluate([text], lambda *_: None) if has_value else 1
        macros[name] = UNDEFINED if flag.startswith("-U") else Macro(True, value)
    return macros


def holds(source: Source, line: Directive, lookup: Lookup) -> Value:
    """Evaluate the condition of `#if` or one of its kin."""
    if line.name == b"else":
        return 1
    words = _words(source, line)
    if line.name.endswith(b"def"):
        words = [b"!"] * line.name.endswith(b"ndef") + [b"defined", *words[:1]]
    return evaluate(words, lookup)


def _words(source: Source, line: Directive) -> list[bytes]:
    return [token.text for token in islice(source.after(line.body, line.end), _MAX_TOKENS)]


class State(NamedTuple):
    """`doubt` is the line of the innermost condition that could not be decided, or 0."""

    live: bool = True
    doubt: int = 0


class Conditions:
    def __init__(
        self, source: Source, macros: Macros, lacks: Callable[[str], object] = lambda _: False
    ) -> None:
        """`lacks` tells whether a header is known to be absent."""
        self._source = source
        self._lacks = lacks
        # None stands for a macro that the file may or may not have defined.
        self._macros: dict[bytes, Macro | None] = dict(macros)
        #: The macros that are defined in branches which may be taken, and in those which are not.
        self.live_macros: set[bytes] = set()
        self.dead_macros: set[bytes] = set()
        #: Those that conditions ask about, and of which nothing is known.
        self.unknown_macros: set[bytes] = set()
        self._starts = [0]
        self._states = [State()]
        self._walk()

    def at(self, offset: int) -> State:
        return self._states[bisect.bisect(self._starts, offset) - 1]

    def _walk(self) -> None:
        lines = self._source.directives
        following = {line.start: after for line, after in pairwise(lines)}

        def split(reached: State, line: Directive) -> tuple[State, State]:
            value = holds(self._source, line, self._lookup) if reached.live else 0
            if value is None and not self._is_guard(line, following.get(line.start)):
                doubtful = State(True, self._source.position(line.start)[0])
                return doubtful, doubtful
            return (State(False), reached) if value == 0 else (reached, State(False))

        branches = Branches(State(), split)
        for line in lines:
            if line.name in (b"define", b"undef"):
                self._define(line, branches.state)
            elif branches.follow(line):
                self._starts.append(line.end)
                self._states.append(branches.state)

    def _is_guard(self, line: Directive, following: Directive | None) -> bool:
        """Recognise `#ifndef NAME`, `#define NAME`: an include guard, or a default."""
        words = [word for word in _words(self._source, line) if word not in (b"(", b")")]
        if line.name == b"if" and words[:2] == [b"!", b"defined"]:
            words = words[2:]
        elif line.name != b"ifndef":
            return False
        if not following or following.name != b"define":
            return False
        return _words(self._source, following) in (words, [*words, b"1"])

    def _define(self, line: Directive, state: State) -> None:
        name, *body = _words(self._source, line) or [b""]
        if line.name == b"define":
            (self.live_macros if state.live else self.dead_macros).add(name)
        if state.live and state.doubt:
            self._macros[name] = None
        elif state.live:
            is_defined = line.name == b"define"
            self._macros[name] = (
                Macro(True, evaluate(body, self._lookup)) if is_defined else UNDEFINED
            )
        elif line.name == b"define":
            # As in `#if __CUDA_ARCH__ >= 900`, `#define HAS_TMA`: nothing else will define it.
            self._macros.setdefault(name, UNDEFINED)

    def _lookup(self, name: bytes, argument: bytes | None) -> Value:
        if name == b"__has_include" and argument:
            return 0 if self._lacks(argument[1:-1].decode(errors="replace")) else None
        if argument is None:
            macro = self._macro(name)
            return macro.value if macro else None
        macro = self._macro(argument) if name == b"defined" else None
        return macro.defined if macro else None

    def _macro(self, name: bytes) -> Macro | None:
        if name in self._macros:
            return self._macros[name]
        self.unknown_macros.add(name)
        if _WITH_CUDA.fullmatch(name):
            return Macro(True, 1)
        return UNDEFINED if _ONLY_NVIDIA.fullmatch(name) else None
