"""The list in which cuGetProcAddress looks a function up, by its name and a CUDA version."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from hipbuild.components.names import Row
from hipbuild.toolkit.functions import Functions


def finder(typedefs: list[Row], by_name: Mapping[str, Row], functions: Functions) -> Iterator[str]:
    """A type such as PFN_cuCtxCreate_v3020 says which form a function took on in which version."""
    entries = []
    for row in typedefs:
        if not (found := re.fullmatch(r"PFN_(\w+)_v(\d+)", row.cuda)):
            continue
        function = by_name[row.detail] if row.treatment == "entry" else None
        address = function.cuda if function and functions.serves(function) else "0"
        # ROCm 6 declares some that its library lacks, which must not stop every program's link.
        if function and address != "0" and functions.is_rocms_own(function):
            address = f"hipbuild_weak_{row.cuda}"
            yield f"static void {address}(void) HIPBUILD_IF_PRESENT({function.hip});"
        entries.append(f'    {{"{found[1]}", {found[2]}, (void*){address}}},')
    yield "static inline const struct hipbuild_entry_point* hipbuild_entry_points(void) {"
    yield "  static const struct hipbuild_entry_point all[] = {"
    yield from entries
    yield "    {0, 0, 0}};\n  return all;\n}"
