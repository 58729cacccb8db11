"""Ending one thread, as PTX's `exit` does, where the hardware can only end a wave."""

from __future__ import annotations

import re

from hipbuild.ir import text as ir

_EXIT = re.compile(r"^  .*call void @hipbuild_exit_thread\(\).*\n  unreachable\b", re.MULTILINE)


def return_from_kernels(text: str) -> str:
    """Turn each exit that was inlined into a kernel into a return. The rest are errors later."""
    if "@hipbuild_exit_thread" not in text:
        return text
    changes = [
        (function, f"{function.head}{_EXIT.sub('  ret void', function.body)}\n}}")
        for function in ir.definitions(text)
        if " amdgpu_kernel " in function.head
    ]
    return ir.replaced(text, changes)
