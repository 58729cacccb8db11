"""The C++ for the PTX of one asm statement."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from hipbuild.translate.ptx import syntax, table
from hipbuild.translate.ptx.forms import Match
from hipbuild.translate.ptx.operands import Operands, fits, split_selector
from hipbuild.translate.ptx.registers import Scopes
from hipbuild.translate.ptx.syntax import (
    Brace,
    Instruction,
    Label,
    Operand,
    Registers,
    Statement,
    Untranslatable,
)

OTHER_CODE = "Put other code in its place under #ifdef USE_ROCM, and define that."
_NARROW_MASK = Untranslatable(
    "a mask of 64 lanes does not fit a 32-bit PTX register",
    "HIPBUILD_WARP=cuda gives warps of 32 lanes.",
)


class Block(NamedTuple):
    """A C++ compound statement, and the scopes that are open after it."""

    code: str
    scopes: Scopes
    #: The types of the matrices that it multiplies.
    factors: set[str]
    arrives: bool


def translate(text: str, arguments: Sequence[str], outer: Scopes, site: str) -> Block:
    """Translate `text`, whose operands are in the C++ variables named by `arguments`."""
    statements = syntax.parse(text)
    paths, still_open = _scope_paths(statements)
    labels: dict[tuple[int, str], str] = {}
    for statement, path in zip(statements, paths, strict=True):
        if isinstance(statement, Label):
            if (path[-1], statement.name) in labels:
                raise Untranslatable(f"the PTX label {statement.name} is defined twice")
            labels[path[-1], statement.name] = f"hipbuild_label{len(labels)}"

    scopes = Scopes(outer)
    operands = Operands(arguments, scopes)
    body = []
    for statement, path in zip(statements, paths, strict=True):
        match statement:
            case Brace(opens=True):
                scopes.open()
            case Brace():
                scopes.close()
            case Registers():
                scopes.declare(statement, f"{site} {len(path)}", lasting=path[-1] in still_open)
            case Label(name):
                body.append(f"{labels[path[-1], name]}: __attribute__((__unused__));")
            case Instruction(guard):
                if statement.opcode == "bra" and table.lookup("bra", statement.modifiers):
                    code = _branch("".join(statement.tail), path, labels)
                else:
                    code = _instruction(statement, operands)
                body.append(f"if ({operands.read('pred', guard)}) {{ {code} }}" if guard else code)

    local_labels = [f"__label__ {name};" for name in labels.values()]
    instructions = [each for each in statements if isinstance(each, Instruction)]
    return Block(
        " ".join(("{", *local_labels, *scopes.variables, *body, "}")),
        scopes,
        {name for each in instructions if each.opcode == "mma" for name in _factors(each)},
        any(each.opcode.startswith("bar") and "arrive" in each.modifiers for each in instructions),
    )


def _factors(product: Instruction) -> list[str]:
    return [name for name in product.modifiers if re.fullmatch(r"[a-z]+\d+(m\d)?", name)][1:3]


def refusal(problem: Untranslatable) -> str:
    """Return the text of an asm statement that fails when, and only when, it is assembled."""
    message = f"{problem.cause}. {problem.remedy or OTHER_CODE}"
    printable = "".join(c if " " <= c <= "~" and c not in '"\\' else "?" for c in message)
    return json.dumps(f'.error "{printable}"').replace("??", "?")


def _scope_paths(statements: list[Statement]) -> tuple[list[tuple[int, ...]], tuple[int, ...]]:
    """Number the scopes. Return those around each statement, and those still open at the end."""
    paths = []
    path: tuple[int, ...] = (0,)
    for number, statement in enumerate(statements, 1):
        if isinstance(statement, Brace):
            path = (*path, number) if statement.opens else path[:-1] or (0,)
        paths.append(path)
    return paths, path


def _branch(target: str, path: tuple[int, ...], labels: dict[tuple[int, str], str]) -> str:
    for scope in reversed(path):
        if (scope, target) in labels:
            return f"goto {labels[scope, target]};"
    raise Untranslatable(
        f"the PTX label {target} is not in the same asm statement as the branch to it",
        "Join the statements, or branch in C++.",
    )


def _instruction(instruction: Instruction, names: Operands) -> str:
    rows = table.lookup(instruction.opcode, instruction.modifiers)
    if not rows:
        raise Untranslatable(f"the PTX instruction {instruction.mnemonic} has no AMD equivalent")
    given = [names.spread(operand) for operand in syntax.operands(instruction.tail)]
    for row in rows:
        wanted = [row.destination, *row.sources] if row.destination else row.sources
        required = sum(not parameter.optional for parameter in wanted)
        if required <= len(given) <= len(wanted) and all(map(fits, wanted, given)):
            return _call(row, given, names)
    raise Untranslatable(
        f"the PTX instruction {instruction.mnemonic} is not supported with these operands"
    )


def _call(row: Match, given: list[Operand], names: Operands) -> str:
    destination = row.destination
    arguments = list(map(names.source, row.sources, given[destination is not None :]))
    if destination is None:
        return f"{row.callee}({', '.join(arguments)});"

    targets = given[0].parts
    if destination.selector:
        register, selector = split_selector(destination, targets[0], is_destination=True)
        targets = (register,)
        arguments.insert(0, selector)
    if destination.with_predicate and "|" in targets[0]:
        bar = targets[0].index("|")
        targets = targets[0][:bar], targets[0][bar + 1 :]
    places = list(map(names.place, targets))

    call = f"{row.callee}({', '.join(arguments)})"
    check = ""
    if places[0] and (destination.type == "mask" or "special_lanemask" in call):
        check = f"if (!hipbuild::ptx::holds_lane_mask(sizeof({places[0]}))) "
        check += f"__asm__ volatile({refusal(_NARROW_MASK)}); "
    if not any(places):
        return f"{call};"
    if not (destination.length or destination.with_predicate):
        return f"{check}hipbuild::ptx::set_register({places[0]}, {call});"
    stores = " ".join(
        f"hipbuild::ptx::set_register({place}, hipbuild::ptx::result_part<{n}>(hipbuild_result));"
        for n, place in enumerate(places)
        if place
    )
    return f"{check}{{ auto hipbuild_result = {call}; {stores} }}"
