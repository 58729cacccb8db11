"""Keeping code away from faults in LLVM's optimiser."""

from __future__ import annotations

from hipbuild.ir import text as ir


def hide_recursive_arguments(text: str) -> str:
    """Take the address of each function that calls itself, so that its arguments count as unknown.

    LLVM 22 tracks the ranges of such a function's arguments, stops too early when a call hands one
    parameter on as another, and then takes the result for a constant.
    """
    changes = []
    for function in ir.definitions(text):
        if f"@{function.name}(" in function.body and not function.is_from_rocm:
            taken = f'\n  call void asm sideeffect "", "s"(ptr @{function.name})\n  ret '
            body = function.body.replace("\n  ret ", taken, 1)
            changes.append((function, f"{function.head}{body}\n}}"))
    return ir.replaced(text, changes)
