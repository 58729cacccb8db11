"""The headers that declare CUDA's API names, made from the name tables for one ROCm.

They serve files that are not translated, names that exist only after `##`, and every name that
needs more than a rename.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from hipbuild import components
from hipbuild.components.model import OptIn, generated_header
from hipbuild.components.names import TABLES, Row, rows
from hipbuild.toolkit import enums

_COMMENT_OR_HIP_NAME = re.compile(rb"/\*.*?\*/|//[^\n]*|(\w*(?:hip|HIP)\w+)", re.DOTALL)


def alias_headers(rocm_include: Path) -> dict[str, str]:
    """Return each header's text by its path under include/, for the ROCm with these headers."""
    tables = {name: [Row(*map(bytes.decode, row)) for row in rows(name)] for name in TABLES}
    with_header = [name for name, (_, table) in TABLES.items() if table.rocm_headers is not None]
    every_row = [row for table in tables.values() for row in table]
    declared = _declared(rocm_include)
    too_new = {
        row.cuda
        for name in with_header
        for row in tables[name]
        if row.treatment in ("rename", "convert", "adjust", "bind", "wrap")
        and row.hip not in declared
    }
    renumbered = enums.read(tables, declared)
    wrapped = [row.cuda for row in every_row if row.treatment == "adapt" and row.detail != "-"]
    headers = {
        f"hipbuild/aliases/{name}.h": generated_header(
            _declarations(name, tables[name], too_new, renumbered, wrapped)
        )
        for name in with_header
    }
    headers["hipbuild/aliases/tags.h"] = generated_header(
        _unless_defined(row, f"#define {row.cuda} {row.hip}")
        for row in every_row
        if row.treatment == "tag"
    )
    return headers


def _declared(rocm_include: Path) -> set[str]:
    patterns = {pattern for _, table in TABLES.values() for pattern in table.rocm_headers or ()}
    paths = {path for pattern in patterns for path in rocm_include.glob(pattern)}
    names = {name for path in paths for name in _COMMENT_OR_HIP_NAME.findall(path.read_bytes())}
    return {name.decode() for name in names}


def _unless_defined(row: Row, text: str) -> str:
    """A project's own ROCm port may have made the name a macro already."""
    return f"#ifndef {row.cuda}\n{text}\n#endif"


def _declarations(
    name: str,
    table: list[Row],
    too_new: set[str],
    renumbered: Mapping[str, enums.Enum],
    wrapped: list[str],
) -> Iterator[str]:
    yield '#ifdef __cplusplus\nextern "C++" {\n#endif'
    for row in table:
        if row.treatment in ("rename", "tag"):
            yield _unless_defined(row, f"#define {row.cuda} {row.hip}")
            if row.cuda in too_new and row.detail.startswith("("):
                yield f"#define {row.hip} {row.detail}"
        elif row.treatment == "define":
            yield _unless_defined(row, f"#define {row.cuda} {row.detail}")
    yield from enums.definitions(name, renumbered)
    yield from _hand_written(name, table, wrapped)
    if opt_in := TABLES[name][0].opt_in:
        yield from _on_request(table, opt_in)
    for row in table:
        if declaration := _function(row, name, too_new, renumbered):
            yield declaration
    yield "#ifdef __cplusplus\n}\n#endif"


def _hand_written(name: str, table: list[Row], wrapped: list[str]) -> Iterator[str]:
    """Include api/NAME.h and what it builds on, out of reach of a project's macros."""
    ours = [row.cuda for row in table if row.treatment in ("adapt", "status")]
    for cuda in ours:
        yield f'#ifdef {cuda}\n#pragma push_macro("{cuda}")\n#undef {cuda}'
        yield f"#define HIPBUILD_HID_{cuda}\n#endif"
    if members := [f"{row.cuda} = {row.detail}" for row in table if row.treatment == "status"]:
        yield "enum cudaError_enum {\n" + ",\n".join(members) + "\n};"
    component, described = TABLES[name]
    if described.statuses:
        yield f"static inline const char* hipbuild_{name}_status_name(int status) {{"
        for row in table:
            if re.fullmatch(described.statuses, row.cuda):
                yield f'  if (status == {row.cuda}) return "{row.cuda}";'
        yield "  return NULL;\n}"
    if (component.folder / f"include/hipbuild/api/{name}.h").exists():
        for cuda in wrapped:
            yield f'#pragma push_macro("{cuda}")\n#undef {cuda}\n#define {cuda} {_inner(cuda)}'
        yield f"#include <hipbuild/api/{name}.h>"
        yield from (f'#pragma pop_macro("{cuda}")' for cuda in wrapped)
    for cuda in ours:
        yield f'#ifdef HIPBUILD_HID_{cuda}\n#pragma pop_macro("{cuda}")'
        yield f"#undef HIPBUILD_HID_{cuda}\n#endif"


def _inner(function: str) -> str:
    """The name of what a wrapper calls, which takes ROCm's enums."""
    return f"hipbuild_rocm_{function}"


def _on_request(table: list[Row], opt_in: OptIn) -> Iterator[str]:
    yield f"#ifdef {opt_in.macro}"
    for row in table:
        if row.treatment in ("adapt", "differs") and row.hip not in ("-", *opt_in.unused):
            is_bound = row.treatment == "differs" and "@" in row.detail
            if is_bound:
                yield _unless_defined(row, _binding(_inner(row.cuda), row.detail, row.hip))
            target = _inner(row.cuda) if is_bound else row.hip
            yield _unless_defined(row, f"#define {row.cuda} {target}")
    yield "#endif"


def _function(
    row: Row, table: str, too_new: set[str], renumbered: Mapping[str, enums.Enum]
) -> str | None:
    component, described = TABLES[table]
    if row.treatment == "refuse":
        why = f"this function of {component.title} has no counterpart in ROCm"
        return _unless_defined(row, f'HIPBUILD_REFUSE({row.cuda}, "{why}");')
    newer = f"needs a newer ROCm, one that has {row.hip}"
    if row.detail in ("function", "inline") and row.cuda in too_new:
        return f'#ifndef {row.hip}\nHIPBUILD_REFUSE({row.hip}, "{newer}");\n#endif'
    if row.treatment == "differs" and component.opt_in:
        why = f'"this part of {component.title} {component.opt_in.refusal}"'
        if row.detail == "type":
            return _unless_defined(row, f"struct HIPBUILD_UNAVAILABLE({why}) {row.cuda} {{}};")
        return _unless_defined(row, f"HIPBUILD_REFUSE({row.cuda}, {why});")
    if "@" not in row.detail:
        return None
    if too_new.isdisjoint([row.cuda, *re.findall(r"\w+", row.detail)]):
        text = _definition(row, renumbered)
    else:
        text = f'HIPBUILD_REFUSE({row.cuda}, "{newer}");'
    if re.search(components.either(["__half", described.only_in_cxx]), text):
        text = f"#ifdef __cplusplus\n{text}\n#endif"
    return _unless_defined(row, text)


def _definition(row: Row, renumbered: Mapping[str, enums.Enum]) -> str:
    if row.treatment == "wrap":
        return f"static inline {row.detail.replace('@', row.cuda)}"
    if row.treatment == "convert":
        return enums.wrapper(row.cuda, row.detail, row.hip, renumbered)
    if row.treatment == "adjust":
        helper, prototype = row.detail.split(maxsplit=1)
        return enums.wrapper(row.cuda, prototype, helper, renumbered, leading=[row.hip])
    if row.treatment == "bind" and not enums.is_converted(row.detail, renumbered):
        return _binding(row.cuda, row.detail, row.hip)
    wrapper = enums.wrapper(row.cuda, row.detail, _inner(row.cuda), renumbered)
    if row.treatment == "adapt":
        return wrapper
    plain = enums.with_plain_types(row.detail, renumbered)
    return f"{_binding(_inner(row.cuda), plain, row.hip)}\n{wrapper}"


def _binding(name: str, prototype: str, symbol: str) -> str:
    return f"HIPBUILD_EXTERN_C {prototype.replace('@', name)} HIPBUILD_BIND({symbol});"
