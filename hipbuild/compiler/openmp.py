"""OpenMP in the files that clang compiles, on the run-time library of the compiler that links.

clang turns directives into calls of LLVM's library. That may be absent, a project's own link line
does not name it, and its threads would be a second team beside gcc's. So an object with
such calls gets a private copy of a bridge to libgomp, and then needs only what gcc's would need.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from hipbuild import files, process
from hipbuild.compiler import flags
from hipbuild.errors import HipBuildError
from hipbuild.nvcc.request import Request
from hipbuild.toolkit.standin import Toolkit
from hipbuild.translate.lexer import Source

_CALL = re.compile(r"__(kmpc|tgt)_\w+")
_WRAPS = [f"--wrap=__atomic_{name}" for name in ("load", "store", "compare_exchange")]
_PRIVATE = ["--wildcard", "--localize-symbol=__kmpc_*", "--localize-symbol=__wrap___atomic_*"]
_NAMED_LOCK = re.compile(r"(\.gomp_critical_user_\w+)\.var")
# What the bridge lacks: a part of the call's name, the construct, and how a directive spells it.
_UNSERVED = [
    ("doacross", "an ordered loop with dependences", rb"\bordered\s*\("),
    ("red", "a task reduction", rb"task_reduction|in_reduction|taskloop.*reduction|\(\s*task\s*,"),
    ("teams", "teams", rb"\bteams\b"),
    ("completion_event", "a detached task", rb"\bdetach\b"),
    ("alloc|free", "an allocator or a dependence object", rb"\b(allocate|depobj)\b"),
    ("tgt", "offloading", rb"\btarget\b"),
]


def complete(toolkit: Toolkit, request: Request, output: str, sources: Iterable[str]) -> None:
    """Serve the OpenMP calls of an object, or delete it. `sources` begins with its main file."""
    is_llvm_linked = "clang" in os.path.basename(flags.host_compiler(request))
    if is_llvm_linked or not os.path.isfile(output):
        return
    if not _CALL.search(Path(output).read_text("latin-1")):
        return
    output = os.path.abspath(output)
    symbols = _symbols(output)
    calls = {name for name, kind in symbols.items() if kind == "U" and _CALL.fullmatch(name)}
    if not calls:
        return
    with tempfile.TemporaryDirectory(prefix="hipbuild-") as scratch:
        # If this fails, make must not find an object that looks up to date.
        plain = shutil.move(output, f"{scratch}/plain.o")
        bridge, merged = _bridge(toolkit, Path(scratch)), f"{scratch}/merged.o"
        if unserved := calls - _symbols(bridge).keys():
            raise _refusal(sorted(unserved), list(sources))
        process.call(["ld", "-r", *_WRAPS, plain, bridge, "-o", merged])
        # Under gcc's name, a critical section also excludes its namesakes in .cpp files.
        locks = filter(None, map(_NAMED_LOCK.fullmatch, symbols))
        renames = [f"--redefine-sym={lock[0]}={lock[1]}" for lock in locks]
        process.call(["objcopy", *_PRIVATE, *renames, merged])
        files.write(Path(output), Path(merged).read_bytes())


def _bridge(toolkit: Toolkit, scratch: Path) -> str:
    name, path = files.digest(toolkit.digest, "openmp"), scratch / "bridge.o"
    if code := toolkit.cache.load("compilers", name):
        path.write_bytes(code)
    else:
        how = ["-std=c++17", "-O2", "-fPIC", "-fvisibility=hidden", "-fno-exceptions"]
        source = f"{toolkit.include}/hipbuild/openmp/runtime/bridge.cpp"
        process.call([toolkit.compiler.clang, *how, "-c", source, "-o", str(path)])
        toolkit.cache.save("compilers", name, path.read_bytes())
    return str(path)


def _symbols(path: str) -> dict[str, str]:
    """Return the letter that nm gives each global symbol."""
    status, listing = process.capture(["nm", "--portability", "--extern-only", path])
    if status:
        raise HipBuildError(f"nm cannot read {path}: {listing.strip()}", "Update binutils.")
    return dict(re.findall(r"^(\S+) (\w) ", listing, re.MULTILINE))


def _refusal(calls: list[str], sources: list[str]) -> HipBuildError:
    known = (row[1:] for row in _UNSERVED if any(re.search(row[0], call) for call in calls))
    what, spelling = next(known, (f"a construct that calls {calls[0]}", b""))
    return HipBuildError(
        f"OpenMP in a file with GPU code does not support {what}",
        "Move the directive to a .cpp file.",
        place=(spelling and _directive(spelling, sources)) or sources[0],
    )


def _directive(spelling: bytes, sources: list[str]) -> str:
    for path in sources:
        source = Source(Path(path).read_bytes())
        for line in source.directives:
            words = source.code[line.body : line.end]
            is_openmp = line.name == b"pragma" and words.split()[:1] == [b"omp"]
            if is_openmp and re.search(spelling, words, re.DOTALL):
                return f"{path}:{source.position(line.start)[0]}"
    return ""
