"""threadIdx and its kin, which hipbuild/dialect/indices.h declares as variables, as CUDA does.

As with nvcc, each function that names one gets a copy of its own. The optimiser leaves only the
reads of the coordinates that are used.
"""

from __future__ import annotations

import re

from hipbuild.ir import text as ir

_NAMES = "threadIdx|blockIdx|blockDim|gridDim"
_READER = re.compile(rf"{ir.starting('define ')}[^@\n]*?(?=void @hipbuild_read_(?:{_NAMES})\()")
_ADDRESS = re.compile(rf"addrspacecast \(ptr addrspace\(\d\) @({_NAMES}) to ptr\)")
# An innermost constant expression, which an instruction must replace once it holds such a copy.
_CONSTANT = re.compile(
    r"\b((?:getelementptr|ptrtoint|addrspacecast)[a-z ]*)\(([^()\n]*%index\.[^()\n]*)\)"
)
# In relocatable code clang keeps what the host names, and counts a member's initialiser as that.
_NAMED_BY_HOST = re.compile(rf"{ir.starting('@')}\w*gpu[._]used[._]external = .*")
_LABEL = re.compile(r"\n[\w.]+:.*|")


def provide(text: str) -> str:
    text, count = _READER.subn("define internal ", text)
    if not count:
        return text
    text = _NAMED_BY_HOST.sub(lambda line: _ADDRESS.sub("null", line[0]), text)
    naming = (function for function in ir.definitions(text) if _ADDRESS.search(function.body))
    return ir.replaced(text, [(function, _with_copies(function)) for function in naming])


def _with_copies(function: ir.Definition) -> str:
    start: list[str] = []
    for name in dict.fromkeys(_ADDRESS.findall(function.body)):
        start += (
            f"%index.{name}.place = alloca [3 x i32], align 4, addrspace(5)",
            f"%index.{name} = addrspacecast ptr addrspace(5) %index.{name}.place to ptr",
            f"call void @hipbuild_read_{name}(ptr %index.{name})",
        )
    values: dict[str, str] = {}

    def computed(match: re.Match[str]) -> str:
        return values.setdefault(match[1] + match[2], f"%index.{len(values)}")

    body, count = _ADDRESS.subn(r"%index.\1", function.body)
    while count:
        body, count = _CONSTANT.subn(computed, body)
    start += (f"{name} = {instruction}" for instruction, name in values.items())
    label = _LABEL.match(body)
    first = label.end() if label else 0
    added = "".join(f"\n  {line}" for line in start)
    return f"{function.head}{body[:first]}{added}{body[first:]}\n}}"
