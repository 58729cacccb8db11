"""The headers that declare CUDA's API names, made from the name tables for one ROCm.

They serve files that are not translated, names that exist only after `##`, and every name that
needs more than a rename.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from hipbuild.components import names
from hipbuild.components.model import generated_header
from hipbuild.components.names import TABLES, Row
from hipbuild.toolkit import declarations, entry_points, enums
from hipbuild.toolkit.declarations import unless_defined
from hipbuild.toolkit.functions import Functions, inner

_HIP_HEADERS = "HIP_RUNTIME_API", "DRIVER_TYPES"
_COMMENT_OR_HIP_NAME = re.compile(rb"/\*.*?\*/|//[^\n]*|(\w*(?:hip|HIP)\w+)", re.DOTALL)


def alias_headers(rocm_include: Path, version: int = names.NEWEST_VERSION) -> dict[str, str]:
    """Return each header's text by its path under include/, for this ROCm and CUDA version."""
    tables = {name: names.rows(name, version) for name in TABLES}
    every_row = [row for table in tables.values() for row in table]
    declared = declared_by(rocm_include)
    renumbered = enums.read(tables, declared)
    functions = Functions(declared, renumbered)
    enclosed = [row.cuda for row in every_row if row.treatment == "enclose"]
    lines: dict[str, list[str]] = {}
    for name, table in tables.items():
        types = [*enums.definitions(name, renumbered), *declarations.of(name, table, declared)]
        lines[name] = [
            '#include <hipbuild/api/base.h>\n#ifdef __cplusplus\nextern "C++" {\n#endif',
            *(_macro(row.cuda, row.hip) for row in table if row.treatment == "rename"),
            *_hidden_from_macros(name, table, [*types, *_hand_written(name, table, enclosed)]),
            *functions.of(name, table),
            "#ifdef __cplusplus\n}\n#endif",
        ]
        if any(row.treatment == "entry" for row in table):
            by_name = {row.cuda: row for row in every_row}
            lines[f"{name}_finder"] = list(entry_points.finder(table, by_name, functions))
    lines["tags"] = list(_tags(every_row, names.tags(version)))
    return {f"hipbuild/aliases/{name}.h": generated_header(text) for name, text in lines.items()}


def declared_by(rocm_include: Path) -> set[str]:
    """Return the names in those of ROCm's headers that the tables refer to."""
    patterns = {pattern for _, table in TABLES.values() for pattern in table.rocm_headers}
    paths = {path for pattern in patterns for path in rocm_include.glob(pattern)}
    found = {name for path in paths for name in _COMMENT_OR_HIP_NAME.findall(path.read_bytes())}
    return {name.decode() for name in found}


def _macro(name: str, meaning: str) -> str:
    return unless_defined(name, f"#define {name} {meaning}")


def _tags(rows: list[Row], cuda_names: Mapping[str, str]) -> Iterator[str]:
    """Whichever vendor's name the other stands for is the one in C++'s symbols."""
    tags = [row for row in rows if row.treatment == "tag"]
    yield "#include <hipbuild/config.h>"
    has_read_hip = (f"defined(HIP_INCLUDE_HIP_{name}_H)" for name in _HIP_HEADERS)
    yield f"#if HIPBUILD_PORT + 0 || USE_ROCM + 0 || USE_HIP + 0 || {' || '.join(has_read_hip)}"
    yield from (_macro(row.cuda, row.hip) for row in tags)
    yield "#else"
    yield from (_macro(hip, cuda) for hip, cuda in cuda_names.items())
    yield from (_macro(r.cuda, r.hip) for r in tags if r.cuda != cuda_names[r.hip])
    yield "#endif"


def _hidden_from_macros(name: str, table: list[Row], lines: list[str]) -> Iterator[str]:
    """Keep a port's macros for CUDA's names from the code that defines and returns those."""
    statuses = TABLES[name][1].statuses
    ours = [
        row.cuda
        for row in table
        if row.treatment in ("adapt", "enclose")
        or (row.treatment in ("declare", "constant") and re.fullmatch(statuses, row.cuda))
    ]
    for cuda in ours:
        yield f'#ifdef {cuda}\n#pragma push_macro("{cuda}")\n#undef {cuda}'
        yield f"#define HIPBUILD_HID_{cuda}\n#endif"
    yield from lines
    for cuda in ours:
        yield f'#ifdef HIPBUILD_HID_{cuda}\n#pragma pop_macro("{cuda}")'
        yield f"#undef HIPBUILD_HID_{cuda}\n#endif"


def _hand_written(name: str, table: list[Row], enclosed: list[str]) -> Iterator[str]:
    """Include api/NAME.h and what it builds on."""
    component, described = TABLES[name]
    if described.statuses:
        yield f"static inline const char* hipbuild_{name}_status_name(int status) {{"
        for row in table:
            if re.fullmatch(described.statuses, row.cuda) and not row.is_type:
                yield f'  if (status == (int){row.cuda}) return "{row.cuda}";'
        yield "  return NULL;\n}"
    if (component.folder / f"include/hipbuild/api/{name}.h").exists():
        for cuda in enclosed:
            yield f'#pragma push_macro("{cuda}")\n#undef {cuda}\n#define {cuda} {inner(cuda)}'
        yield f"#include <hipbuild/api/{name}.h>"
        yield from (f'#pragma pop_macro("{cuda}")' for cuda in enclosed)
