"""Turns asm statements that hold PTX into C++, around the user's own operand expressions.

    asm("add.u32 %0, %1, 1;" : "=r"(x) : "r"(y + z))

becomes, in outline and on the same lines,

    ({ auto& out0 = (x); auto r1 = (y + z); auto r0 = out0; r0 = op_add(r1, 1); out0 = r0; })

nvcc requires each operand to have exactly the type that its constraint names, so the types of the
expressions say all that the constraints do.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.ptx import emit, statement, syntax, table
from hipbuild.translate.ptx.notes import matrix_product
from hipbuild.translate.ptx.registers import Scopes
from hipbuild.translate.ptx.statement import Argument, AsmStatement, Reading
from hipbuild.translate.ptx.syntax import Untranslatable
from hipbuild.translate.ptx.templates import Templates, string_value
from hipbuild.translate.rules import Edit, Feature, Finding, Result

_OPCODES = "|".join(sorted({*table.FORMS, *table.WITHOUT_EQUIVALENT}))
# Assembly for other processors shares opcodes with PTX, but not their modifiers.
_PTX = re.compile(
    rf"(?:^|[;{{}}:\n])[ \t]*(?:@!?[%$\w]+[ \t]+)?"
    rf"(?:(?:{_OPCODES})\s*\.\w\w|\.reg\b|\.pragma\s|bra\s|(?:trap|exit|brkpt)\s*;|pmevent\s)"
    r"|\.(?:[bsuf](?:16|32|64)|b?f16x2|bf16)\s+[%{\[]"
)
_OUR_NAMESPACE = re.compile(rb"\bptx\b")
_UNKNOWN_TEXT = Untranslatable(
    "the text of this asm statement depends on macros that are defined or called in another file",
    "Write the PTX out, or keep those macros and their calls in this file.",
)
_UNKNOWN_OPERANDS = Untranslatable(
    "the operands of this asm statement depend on the preprocessor",
    "Write them out, with any #if around the whole statement.",
)

_results: WeakKeyDictionary[Source, dict[int, list[Result]]] = WeakKeyDictionary()


def rewrite(source: Source, keyword: Token) -> list[Result]:
    # Registers pass from one statement to the next, so the first call does the whole file.
    if source not in _results:
        file = _File(source)
        keywords = source.find(statement.KEYWORDS)
        _results[source] = {token.start: list(file.rewrite(token)) for token in keywords}
    return _results[source].get(keyword.start, [])


class _File:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.templates = Templates(source)
        self.scopes = Scopes()
        # Comments and line endings are left out, since they must not change the result.
        self.digest = hashlib.sha256(b"".join(source.code.replace(b"\0", b"").split())).hexdigest()

    def rewrite(self, keyword: Token) -> Iterator[Result]:
        asm = statement.read(self.source, keyword)
        if asm is None or not asm.readings or not asm.readings[0].template:
            return
        arguments = asm.readings[0].arguments or []
        pieces = [string_value(token.text) for token in asm.readings[0].template]
        sketch = "".join("xx" if piece is None else piece for piece in pieces)
        is_literal = None not in pieces and len(asm.readings) == 1
        templates = (reading.template for reading in asm.readings)
        texts = [sketch] if is_literal else self.templates.texts(keyword, templates)

        if is_literal and not syntax.without_comments(sketch).strip():
            yield from _optimization_barrier(arguments)
        elif not any(_is_ptx(text, arguments) for text in (sketch, *texts)):
            return
        else:
            yield Feature.PTX
            line = self.source.directive_at(keyword.start)
            is_shadowed = line and _OUR_NAMESPACE.search(self.source.code, line.body, keyword.start)
            for result in self._translate(asm, texts, is_literal):
                if is_shadowed and isinstance(result, Edit):
                    yield result._replace(text=result.text.replace(b"::ptx::", b"::ptx_::"))
                else:
                    yield result

    def _translate(self, asm: AsmStatement, texts: list[str], is_literal: bool) -> Iterator[Result]:
        first = asm.readings[0]
        macros = [each.constraint for each in first.arguments or () if each.letters is None]
        edits = _operand_edits(asm.readings)
        hides_operands = any(self.templates.takes_arguments(name[-1].text) for name in macros)
        if asm.closing is None or edits is None or hides_operands:
            yield from self._refuse(asm, _UNKNOWN_OPERANDS)
            return

        names, prologue, epilogue = _registers(first.arguments or [])
        site = f"{self.digest} {self.source.position(asm.keyword.start)[0]}"
        outer = self.scopes
        problems = [] if texts else [_UNKNOWN_TEXT]
        head, body = "__extension__({ ", ""
        for text in texts:
            try:
                block = emit.translate(text, names, outer, site)
            except Untranslatable as problem:
                problems.append(problem)
                code = f"__asm__ volatile({emit.refusal(problem)}); "
                if is_literal:
                    head, code = head + code, ""  # so that the error names the first line
            else:
                code, self.scopes = f"{block.code} ", block.scopes
                if block.arrives:
                    yield Feature.ARRIVAL
                if block.factors:
                    yield matrix_product(self.source, asm.keyword.start, block.factors)
            test = f"if (__builtin_strcmp(hipbuild_text, {_quoted(text)}) == 0) "
            body += code if is_literal else f"{test}{code}else "
        if macros and len(problems) >= len(texts):
            # Macros from another file may be whole operands, which would not compile even unused.
            yield from self._refuse(asm, problems[0])
            return
        yield from dict.fromkeys(self._finding(asm, problem) for problem in problems)

        if is_literal:
            edits += (Edit(token.start, token.end, b"") for token in first.template)
        else:
            head += "__attribute__((__unused__)) constexpr const char* hipbuild_text = "
            body += f"__asm__ volatile({emit.refusal(_UNKNOWN_TEXT)}); "
        if any(token.text != b'"cc"' for reading in asm.readings for token in reading.clobbers):
            body = f"hipbuild::ptx::clobber_memory(); {body}hipbuild::ptx::clobber_memory(); "
        tail = f"; {prologue}{body}{epilogue}(void)0; }})"
        yield Edit(asm.keyword.start, asm.opening.end, head.encode())
        yield from edits
        yield Edit(asm.closing.start, asm.closing.end, tail.encode())

    def _refuse(self, asm: AsmStatement, problem: Untranslatable) -> Iterator[Result]:
        yield self._finding(asm, problem)
        call = f"HIPBUILD_PTX_REFUSE({emit.refusal(problem)},"
        yield Edit(asm.keyword.start, asm.opening.end, call.encode())

    def _finding(self, asm: AsmStatement, problem: Untranslatable) -> Finding:
        remedy = problem.remedy or emit.OTHER_CODE
        return Finding.at(self.source, asm.keyword.start, "ptx-unsupported", problem.cause, remedy)


def _is_ptx(text: str, arguments: list[Argument]) -> bool:
    text = syntax.without_comments(text).strip()
    if re.fullmatch(r"[{}][{};\s]*", text):
        return True
    only_nvidia = any(
        (argument.letters or "").lstrip("=+&") in ("l", "h") for argument in arguments
    )
    return ";" in text and (only_nvidia or _PTX.search(text) is not None)


def _operand_edits(readings: list[Reading]) -> list[Edit] | None:
    """Turn the operands into declarations; None unless one set of edits suits every reading."""
    edits: set[Edit] = set()
    shapes = set()
    for _, arguments, separators, clobbers in readings:
        if arguments is None:
            return None
        shapes.add((len(arguments), *_registers(arguments)[1:]))
        edits.update(Edit(token.start, token.end, b";") for token in separators)
        edits.update(Edit(token.start, token.end, b"") for token in clobbers)
        for index, argument in enumerate(arguments):
            if argument.is_output:
                text = b"auto& hipbuild_out%d = " % index
            else:
                text = b"__attribute__((__unused__)) auto hipbuild_%d = " % index
                text += b"hipbuild::ptx::input_value"
            start = argument.constraint[0].start
            if argument.letters is None:
                # This compiles only if the macro is a constraint, and not a whole operand.
                edits.add(Edit(start, start, b'(void)"" '))
                edits.add(Edit(argument.start, argument.start, b"; " + text))
            else:
                edits.add(Edit(start, argument.constraint[-1].end, text))
    is_consistent = len(shapes) == 1 and len({edit.start for edit in edits}) == len(edits)
    return sorted(edits) if is_consistent else None


def _registers(arguments: list[Argument]) -> tuple[list[str], str, str]:
    """Return the variable of each operand, and the code that goes before and after the PTX."""
    names = [f"hipbuild_{index}" for index in range(len(arguments))]
    outputs = {str(index): names[index] for index, each in enumerate(arguments) if each.is_output}
    prologue = epilogue = ""
    for index, name in outputs.items():
        prologue += f"auto {name} = hipbuild::ptx::copy_in(hipbuild_out{index}); "
        epilogue += f"hipbuild::ptx::copy_out(hipbuild_out{index}, {name}); "
    for position, argument in enumerate(arguments):
        if shared := outputs.get(argument.letters or ""):  # "0" is the same register as %0
            prologue += f"hipbuild::ptx::set_register({shared}, {names[position]}); "
            names[position] = shared
    return names, prologue, epilogue


def _optimization_barrier(arguments: list[Argument]) -> Iterator[Result]:
    """Give an empty template per-lane registers: to AMD's compiler, "r" is one for all lanes."""
    for argument in arguments:
        letters = argument.letters or ""
        if re.fullmatch(r"[=+]&?[rfdlh]|[flh]", letters):
            text = f'HIPBUILD_PTX_CONSTRAINT("{letters}", "{letters[:-1]}v")'
            yield Edit(argument.constraint[0].start, argument.constraint[-1].end, text.encode())
            yield Feature.PTX


def _quoted(text: str) -> str:
    return '"' + re.sub(r'[^ -~]|["\\?]', lambda c: f"\\{ord(c[0]):03o}", text) + '"'
