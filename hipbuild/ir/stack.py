"""The stack of a kernel that calls through a pointer, or recursively.

The compiler cannot size it, and HIP then grants 1 KiB. NVIDIA's assembler sizes it for any call
but a recursive one, and leaves 1 KiB for those, which holds more of its frames than of AMD's.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from hipbuild.ir.flow import reach
from hipbuild.ir.text import Module

_NVIDIA_STACK = 1024
# A return address and one register, which is the least that a call takes on NVIDIA's GPUs.
_NVIDIA_FRAME = 16
# How many times the size of NVIDIA's an AMD frame is allowed for, since it saves more registers.
_GROWTH = 4


def is_unbounded(module: Module) -> bool:
    is_indirect = re.compile(r"\bcall [^@\n\"]*%[\w.]+\(")
    return any(
        is_indirect.search(function.body) or name in _below(module, name)
        for name, function in module.functions.items()
    )


def read_frames(usage: str) -> dict[str, int]:
    """Read the file that clang's -fstack-usage writes."""
    return {name: int(size) for name, size in re.findall(r"([^:\n]+)\t(\d+)\t", usage)}


def needed(module: Module, frames: Mapping[str, int]) -> int:
    """Return the bytes that the deepest chain of calls below any kernel may take."""
    below = {name: _below(module, name) for name, f in module.functions.items() if not f.is_kernel}
    sizes: dict[str, int] = {}
    # Whatever a function calls reaches less than it does, or else is in a cycle with it.
    for name in sorted(below, key=lambda name: len(below[name] | {name})):
        cycle = {other for other in below[name] if name in below[other]}
        own = sum(frames.get(other, 0) for other in cycle | {name})
        if cycle:
            own = max(own, *(_recursion(frames.get(other, 0)) for other in cycle))
        sizes[name] = own + max((sizes[other] for other in below[name] - cycle), default=0)
    return max(sizes.values(), default=0)


def _recursion(frame: int) -> int:
    return frame * (1 + _NVIDIA_STACK // max(_NVIDIA_FRAME, frame // _GROWTH))


def _below(module: Module, name: str) -> set[str]:
    return reach(module.calls[name], module.calls.__getitem__)
