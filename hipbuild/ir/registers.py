"""Giving a kernel without launch bounds the registers that it needs.

clang builds it for 1,024 threads, and spills what does not fit then. nvcc takes up to 255
registers, and a block that has no room for them fails to launch. So the values that no compiler
could keep out of registers give a size of block that NVIDIA's GPUs cannot exceed: the new bound.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from hipbuild.ir import meetings
from hipbuild.ir import text as ir
from hipbuild.ir.flow import Flow, reach
from hipbuild.ir.function import Function, Instruction, leading_type

_DEFAULT = '"amdgpu-flat-work-group-size"="1,1024"'
# hipbuild's __launch_bounds__ always asks for a number of waves.
_UNBOUNDED = re.compile(rf'\nattributes #\d+ = (?!.*"amdgpu-waves-per-eu").*{_DEFAULT}')
_NOTED = re.compile(r'\nattributes (#\d+) = \{(.*"hipbuild-registers"="(\d+)".*)\}')
_INTEGER = re.compile(r"\bi\d")
_BYTES = {"i8": 1, "i16": 2, "half": 2, "bfloat": 2, "i32": 4, "float": 4, "i64": 8, "double": 8}
# A longer vector is an array that clang indexes in registers, and nvcc in memory.
_LONGEST = 16
_ENOUGH_FOR_ALL = 72
_PRODUCT = f"{meetings.MATRIX_TAG}product"


def note_unbounded(text: str, most: int) -> str:
    """Note on each kernel without launch bounds how many registers nvcc could give it."""
    return _UNBOUNDED.sub(lambda match: f'{match[0]} "hipbuild-registers"="{most}"', text)


def largest_block(registers: int) -> int:
    """NVIDIA's four schedulers have 16,384 registers each, and threads take them in eights.

    The size is rounded up to a wave of 64 for each of AMD's four, which costs no register.
    """
    threads = 4 * 32 * (16384 // (32 * 8 * -(-registers // 8)))
    return min(1024, 256 * -(-threads // 256))


def with_products(text: str) -> set[str]:
    return {function.name for function in ir.definitions(text) if _PRODUCT in function.body}


def find_bounds(text: str) -> dict[str, int]:
    """Return the kernels of optimised code that cannot have 1,024 threads, with their limits."""
    groups = {number: int(most) for number, _, most in _NOTED.findall(text)}
    bounds: dict[str, int] = {}
    for kernel in ir.definitions(text):
        most = groups.get(_group(kernel), 0)
        # Reading a function is slow, and few have enough values.
        made = re.findall(rf" = phi ([^[]*)|{_PRODUCT}", kernel.body)
        size = sum(_size(leading_type(kind)) if kind else _LONGEST for kind in made)
        if min(most, size // 4 + 1) > _ENOUGH_FOR_ALL:
            # It needs at least one more to work with.
            threads = largest_block(min(most, _bytes_held(kernel) // 4 + 1))
            bounds |= {kernel.name: threads} if threads < 1024 else {}
    return bounds


def set_bounds(text: str, bounds: Mapping[str, int]) -> str:
    if not bounds:
        return text
    groups = {number: attributes for number, attributes, _ in _NOTED.findall(text)}
    changes = []
    for kernel in ir.definitions(text):
        if threads := bounds.get(kernel.name):
            attributes = groups[_group(kernel)].replace(
                _DEFAULT, _DEFAULT.replace("1024", str(threads))
            )
            attributes = re.sub(r'"amdgpu-waves-per-eu"="[^"]*"', "", attributes)
            changes.append(
                (kernel, f"{kernel.head.replace(_group(kernel), attributes)}{kernel.body}\n}}")
            )
    return ir.replaced(text, changes)


def _group(function: ir.Definition) -> str:
    return "".join(re.findall(r"#\d+", function.head)[-1:])


def _size(kind: str) -> int:
    count, _, element = kind.strip("<>").rpartition(" x ")
    size = int(count) * _BYTES.get(element, 0) if count.isdigit() else _BYTES.get(kind, 0)
    return 4 * kind.count("i32") if kind[0] == "{" else size * (size <= _LONGEST)


def _bytes_held(kernel: ir.Definition) -> int:
    """Return the most that a thread holds at the start of a loop's round or at a barrier.

    Only a loop's variables and the sums of matrix products count, since anything else might be
    computed or loaded later. What is computed from one of them counts in its place.
    """
    function = Function(kernel, lambda line: meetings.BARRIER in line)
    flow = Flow(function)
    cuts = {name for name in flow.order if meetings.BARRIER in function.blocks[name][0].text}
    cuts |= flow.loops.keys()
    variables = _variables(function, flow)
    roots: dict[str, Instruction] = {}
    held: dict[str, Counter[Instruction]] = defaultdict(Counter)
    for name in flow.order:
        for one in function.blocks[name]:
            is_variable = one in variables
            if is_variable or _PRODUCT in one.text:
                roots[one.result] = one
            elif one.result and one.opcode != "load" and (origins := roots.keys() & one.uses):
                roots[one.result] = roots[next(v for v in one.uses if v in origins)]
            else:
                continue
            for cut in cuts & (_live_at(function, flow, one) | ({name} if is_variable else set())):
                held[cut][roots[one.result]] += _size(one.result_type({}))
    totals = (
        sum(min(size, _size(root.result_type({}))) for root, size in sizes.items())
        for sizes in held.values()
    )
    return max(totals, default=0)


def _variables(function: Function, flow: Flow) -> set[Instruction]:
    """Return the phis of loops, less the integers that might be worked out from a counter."""
    looped = (one for loop in flow.loops.values() for name in loop for one in function.blocks[name])
    from_data = reach(
        (one.result for one in looped if one.opcode in ("load", "call")),
        lambda value: (user.result for user in function.users.get(value, ())),
    )
    phis = (one for name in flow.loops for one in function.blocks[name] if one.opcode == "phi")
    return {
        phi for phi in phis if phi.result in from_data or not _INTEGER.search(phi.result_type({}))
    }


def _live_at(function: Function, flow: Flow, made: Instruction) -> set[str]:
    """Return the blocks at whose start a value is still needed."""
    needed = set()
    for user in function.users.get(made.result, ()):
        if user.opcode == "phi":
            needed |= {function.tails[b] for value, b in user.incoming if value == made.result}
        else:
            needed.add(function.home[user])
    return reach(needed, flow.predecessors.__getitem__, [function.home[made]])
