"""The table of GPUs as a header, so that no other header needs to know one by name."""

from __future__ import annotations

from collections.abc import Iterator

from hipbuild.components.model import generated_header
from hipbuild.rocm.targets import FAMILIES, USUAL, Family

PATH = "hipbuild/capabilities.h"


def header() -> str:
    """A device pass gets the row of its target, and any other the defaults."""
    lines = []
    rows = sorted(FAMILIES.items(), key=lambda row: isinstance(row[0][0], int))
    for index, (members, family) in enumerate(rows):
        test = " || ".join(f"defined({_macro(member)})" for member in members)
        lines += [f"#{'elif' if index else 'if'} {test}", *_definitions(family)]
    return generated_header([*lines, "#else", *_definitions(USUAL), "#endif", _for_the_host()])


def _macro(member: str | int) -> str:
    """Return what clang defines for a processor or for a generation."""
    return f"__GFX{member}__" if isinstance(member, int) else f"__{member.replace('-', '_')}__"


def _definitions(family: Family) -> Iterator[str]:
    for name, value in family._asdict().items():
        yield f"#define HIPBUILD_GPU_{name.upper()} {value:d}"


def _for_the_host() -> str:
    """Host code meets its GPU only as it runs, and HIP gives the generation as `major`."""
    choices = "".join(
        f"(generation) == {member} ? {family.double_slowdown} : "
        for members, family in FAMILIES.items()
        for member in members
        if isinstance(member, int) and family.double_slowdown != USUAL.double_slowdown
    )
    return f"#define HIPBUILD_GPU_DOUBLE_SLOWDOWN_OF(generation) ({choices}{USUAL.double_slowdown})"
