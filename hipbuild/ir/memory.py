"""What CUDA promises of memory: alignment, caching, and atomics that reach across PCIe."""

from __future__ import annotations

import re

from hipbuild.ir import text as ir

_DYNAMIC_SHARED = re.compile(r"( = external .*addrspace\(3\) global .*, align) [1248]\b")
_POINTER = r"ptr(?: addrspace\(1\)|(?! addrspace\())"
_LOAD = re.compile(rf"^(  %\S+ = load) (?!atomic|volatile)(?=[^%@\n]*, {_POINTER} [%@g])", re.M)
_STORE = re.compile(rf"^(  store) (?!atomic|volatile)(?=.*, {_POINTER} [%@g])", re.M)
_SYSTEM_ATOMIC = re.compile(
    rf"^  (%\S+) = atomicrmw (?:volatile )?(\w+) ({_POINTER}) (.+?), (i32|i64|float|double) (\S+) "
    r'((?:syncscope\("one-as"\) )?[a-z_]+), align \d+(, !dbg !\d+)?.*',
    re.M,
)
# How each operation makes `%new` from `%old` and `%value`. PCIe has add and exchange itself.
_UPDATES = {
    **{op: f"%new = {op} T %old, %value" for op in ("sub", "and", "or", "xor", "fadd", "fsub")},
    **{
        op: f"%keep = {test} T %old, %value\n%new = select i1 %keep, T %old, T %value"
        for op, test in {"min": "icmp slt", "max": "icmp sgt", "umin": "icmp ult"}.items()
    },
    "umax": "%keep = icmp ugt T %old, %value\n%new = select i1 %keep, T %old, T %value",
}
_LOOP = """
define internal T @NAME(POINTER %address, T %value) alwaysinline nounwind {
entry:
%first = load atomic WORD, POINTER %address monotonic, align BYTES
br label %loop
loop:
%expected = phi WORD [ %first, %entry ], [ %seen, %loop ]
%old = bitcast WORD %expected to T
UPDATE
%desired = bitcast T %new to WORD
%both = cmpxchg POINTER %address, WORD %expected, WORD %desired ORDER monotonic
%seen = extractvalue { WORD, i1 } %both, 0
%done = extractvalue { WORD, i1 } %both, 1
br i1 %done, label %exit, label %loop
exit:
ret T %old
}
"""


def align_dynamic_shared(text: str) -> str:
    """nvcc aligns `extern __shared__` arrays to 16 bytes, and code casts them to any type."""
    return _DYNAMIC_SHARED.sub(r"\1 16", text)


def bypass_caches(text: str, loads: bool, stores: bool) -> str:
    """Make accesses to global memory coherent, which on AMD GPUs volatile ones are."""
    text = _LOAD.sub(r"\1 volatile ", text) if loads else text
    return _STORE.sub(r"\1 volatile ", text) if stores else text


def expand_system_atomics(text: str) -> str:
    """Use compare-and-swap for the operations that PCIe lacks, and would silently drop."""
    loops: dict[tuple[str, ...], str] = {}

    def call(match: re.Match[str]) -> str:
        result, operation, pointer, address, kind, value, order, place = match.groups("")
        if operation not in _UPDATES:
            return match[0]
        name = loops.setdefault((operation, pointer, kind, order), f"hipbuild.atomic.{len(loops)}")
        return f"  {result} = call {kind} @{name}({pointer} {address}, {kind} {value}){place}"

    changes = [
        (function, f"{function.head}{_SYSTEM_ATOMIC.sub(call, function.body)}\n}}")
        for function in ir.definitions(text)
        if "atomicrmw" in function.body and not function.is_from_rocm
    ]
    return ir.replaced(text, changes) + "".join(_loop(name, *key) for key, name in loops.items())


def _loop(name: str, operation: str, pointer: str, kind: str, order: str) -> str:
    size = 8 if kind in ("i64", "double") else 4
    words = {"NAME": name, "POINTER": pointer, "T": kind, "ORDER": order}
    words |= {"WORD": f"i{8 * size}", "BYTES": str(size)}
    template = _LOOP.replace("UPDATE", _UPDATES[operation])
    return re.sub(r"\b[A-Z]+\b", lambda match: words[match[0]], template)
