"""The list in which cuGetProcAddress looks a function up, by its name and a CUDA version."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from hipbuild.components.names import Row


def finder(typedefs: list[Row], served: Container[str]) -> Iterator[str]:
    """A type such as PFN_cuCtxCreate_v3020 says which form a function took on in which version."""
    yield "static inline const struct hipbuild_entry_point* hipbuild_entry_points(void) {"
    yield "  static const struct hipbuild_entry_point all[] = {"
    for row in typedefs:
        if found := re.fullmatch(r"PFN_(\w+)_v(\d+)", row.cuda):
            address = row.detail if row.treatment == "entry" and row.detail in served else "0"
            yield f'    {{"{found[1]}", {found[2]}, (void*){address}}},'
    yield "    {0, 0, 0}};\n  return all;\n}"
