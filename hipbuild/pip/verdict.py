"""Whether a wheel has the GPU code that its source promises."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hipbuild import codeobjects, sources
from hipbuild.errors import HipBuildError, say

ADVICE = (
    "The package may need a switch to build them, such as\n"
    "FORCE_CUDA=1; its instructions will say, and -v shows its build."
)

_OUTSIDE = re.compile(rb"""\.\./[^\s"'()]*\.cu\b""")
_KERNEL_OR_COMMENT = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)|(\b__global__\b)", re.DOTALL)
_RUNTIME = re.compile(r"hip[A-Z]")
_NOT_SHIPPED = re.compile(r"(?i)(?:^|/)(?:tests?|examples?|samples?|benchmarks?|docs?)/")


class Expectation(NamedTuple):
    #: One of the package's CUDA files, if it has any.
    example: str = ""
    defines_kernels: bool = False


def cuda_sources(project: Path) -> list[Path]:
    """Return a project's `.cu` files or, if it has none, those that it links to or names."""
    if found := list(sources.walk_all(project, (".cu",))):
        return found
    for link in filter(Path.is_symlink, project.iterdir()):
        found += sources.walk_all(link, (".cu",))
    for script in sources.build_files(project):
        for pattern in _OUTSIDE.findall(script.read_bytes()):
            names = glob.glob(os.fsdecode(pattern), root_dir=script.parent)
            found += (script.parent / name for name in names)
    return found


def expectation(cuda: Sequence[Path], project: Path) -> Expectation:
    for path in cuda:
        name = os.path.relpath(path, project)
        if not _NOT_SHIPPED.search(name) and any(_KERNEL_OR_COMMENT.findall(path.read_bytes())):
            return Expectation(name, defines_kernels=True)
    return Expectation(os.path.relpath(cuda[0], project)) if cuda else Expectation()


def judge(
    wheel: Path, survey: codeobjects.Survey, expected: Expectation, targets: Sequence[str]
) -> str | None:
    """Return what is wrong, as when a build quietly falls back to the CPU."""
    # Memory is also allocated for kernels, so alone that does not make up for their loss.
    uses_library = not all(map(_RUNTIME.match, survey.calls))
    if uses_library or (survey.calls and not expected.defines_kernels):
        say(f"hipbuild: {wheel.name} {codeobjects.ONLY_CALLS}")
        return None
    found = {target.partition(":")[0] for target in survey.targets}
    missing = [target for target in targets if target.partition(":")[0] not in found]
    if not (missing and expected.example):
        return None
    lack = "kernel" if survey.calls or survey.code else "code"
    return (
        f"{wheel.name} holds no AMD GPU {lack} for {', '.join(missing)}, "
        f"though the package has CUDA sources such as {expected.example}"
    )


def check_in_place(project: Path, clean_wheel: Path) -> None:
    """Refuse an editable build that kept a library for other targets than a clean one gives."""
    for member, code in codeobjects.read_file(clean_wheel).items():
        name = os.path.basename(member)
        found = [path for path in sources.walk(project, (name,)) if path.name == name]
        if found and not any(codeobjects.read(p.read_bytes()).keys() >= code.keys() for p in found):
            raise HipBuildError(
                f"the build in place kept this file, which has no code for {', '.join(code)}",
                "Nothing was installed. Delete what earlier builds left there, and try again.",
                place=str(found[0]),
            )
