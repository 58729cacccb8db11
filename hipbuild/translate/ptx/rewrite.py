"""Turns asm statements that hold PTX into C++, around the user's own operand expressions.

    asm("add.u32 %0, %1, 1;" : "=r"(x) : "r"(y + z))

becomes, in outline and on the same lines,

    ({ auto& out0 = (x); auto r1 = +(y + z); auto r0 = out0; r0 = op_add(r1, 1); out0 = r0; })

nvcc requires each operand to have exactly the type that its constraint names, so the types of the
expressions say all that the constraints do.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.ptx import MATRIX_EMULATED, emit, statement, syntax, table
from hipbuild.translate.ptx.registers import Scopes
from hipbuild.translate.ptx.statement import Argument, AsmStatement
from hipbuild.translate.ptx.syntax import Untranslatable
from hipbuild.translate.ptx.templates import Templates, string_value
from hipbuild.translate.rules import Edit, Finding

_OPCODES = "|".join(sorted({*table.FORMS, *table.WITHOUT_EQUIVALENT}))
# Assembly for other processors shares opcodes with PTX, but not their modifiers.
_PTX = re.compile(
    rf"(?:^|[;{{}}:\n])[ \t]*(?:@!?[%$\w]+\s+)?"
    rf"(?:(?:{_OPCODES})\s*\.\w\w|\.reg\b|\.pragma\s|bra\s|(?:trap|exit|brkpt)\s*;|pmevent\s)"
    r"|\.(?:[bsuf](?:16|32|64)|b?f16x2|bf16)\s+[%{\[]"
)
# A macro of hipbuild/ptx.h is used beside this, so that the build knows to include that header.
_NEEDS_HEADER = "/* hipbuild::ptx */"
_UNKNOWN_TEXT = Untranslatable(
    "the text of this asm statement depends on macros that are defined or called in another file",
    "Write the PTX out, or keep those macros and their calls in this file.",
)
_UNKNOWN_OPERANDS = Untranslatable(
    "the operands of this asm statement depend on the preprocessor",
    "Write them out, with any #if around the whole statement.",
)

_results: WeakKeyDictionary[Source, dict[int, list[Edit | Finding]]] = WeakKeyDictionary()


def rewrite(source: Source, keyword: Token) -> list[Edit | Finding]:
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

    def rewrite(self, keyword: Token) -> Iterator[Edit | Finding]:
        asm = statement.read(self.source, keyword)
        if asm is None or not asm.template:
            return
        pieces = [string_value(token.text) for token in asm.template]
        is_literal = None not in pieces
        sketch = "".join("xx" if piece is None else piece for piece in pieces)
        texts = [sketch] if is_literal else self.templates.texts(keyword, asm.template)

        if is_literal and not syntax.without_comments(sketch).strip():
            yield from _optimization_barrier(asm.arguments or [])
        elif not any(_is_ptx(text, asm.arguments or []) for text in (sketch, *texts)):
            return
        elif asm.arguments is None:
            yield self._finding(asm, _UNKNOWN_OPERANDS)
            call = f"{_NEEDS_HEADER} HIPBUILD_PTX_REFUSE({emit.refusal(_UNKNOWN_OPERANDS)},"
            yield Edit(keyword.start, asm.opening.end, call.encode())
        else:
            yield from self._translate(asm, asm.arguments, texts, is_literal)

    def _translate(
        self, asm: AsmStatement, arguments: list[Argument], texts: list[str], is_literal: bool
    ) -> Iterator[Edit | Finding]:
        names, prologue, epilogue = _registers(arguments)
        site = f"{self.digest} {self.source.position(asm.keyword.start)[0]}"
        outer = self.scopes
        findings = [] if texts else [self._finding(asm, _UNKNOWN_TEXT)]
        head, body = "__extension__({ ", ""
        for text in texts:
            try:
                block = emit.translate(text, names, outer, site)
            except Untranslatable as problem:
                findings.append(self._finding(asm, problem))
                code = f"__asm__ volatile({emit.refusal(problem)}); "
                if is_literal:
                    head, code = head + code, ""  # so that the error names the first line
            else:
                code, self.scopes = f"{block.code} ", block.scopes
                if block.multiplies_matrices:
                    findings.append(Finding.at(self.source, asm.keyword.start, *MATRIX_EMULATED))
            test = f"if (__builtin_strcmp(hipbuild_text, {_quoted(text)}) == 0) "
            body += code if is_literal else f"{test}{code}else "
        if not is_literal:
            body += f"__asm__ volatile({emit.refusal(_UNKNOWN_TEXT)}); "
        if asm.clobbers_memory:
            body = f"hipbuild::ptx::clobber_memory(); {body}hipbuild::ptx::clobber_memory(); "
        yield from dict.fromkeys(findings)

        start, text = asm.keyword.start, head
        if not is_literal:
            text += "__attribute__((unused)) constexpr const char* hipbuild_text = "
            yield Edit(start, asm.opening.end, text.encode())
            start, text = asm.template_end, "; "
        for index, argument in enumerate(arguments):
            if argument.letters is None:
                # This compiles only if the macro is a constraint, and not a whole operand.
                yield Edit(start, argument.constraint[0].start, f'{text}(void)"" '.encode())
                start, text = argument.constraint[-1].end, "; "
            if argument.is_output:
                text += f"auto& hipbuild_out{index} = "
            else:
                text += f"__attribute__((unused)) auto hipbuild_{index} = +"
            yield Edit(start, argument.start, text.encode())
            start, text = argument.end, "; "
        yield Edit(start, asm.end, f"{text}{prologue}{body}{epilogue}(void)0; }})".encode())

    def _finding(self, asm: AsmStatement, problem: Untranslatable) -> Finding:
        remedy = problem.remedy or emit.OTHER_CODE
        return Finding.at(self.source, asm.keyword.start, "ptx-unsupported", problem.cause, remedy)


def _is_ptx(text: str, arguments: list[Argument]) -> bool:
    text = syntax.without_comments(text).strip()
    if text and not text.strip("{}; \t\n") and text.strip("; \t\n"):
        return True
    only_nvidia = any(
        (argument.letters or "").lstrip("=+&") in ("l", "h") for argument in arguments
    )
    return ";" in text and (only_nvidia or _PTX.search(text) is not None)


def _registers(arguments: list[Argument]) -> tuple[list[str], str, str]:
    """Return the variable of each operand, and the code that goes before and after the PTX."""
    names = [f"hipbuild_{index}" for index in range(len(arguments))]
    outputs = {str(index): names[index] for index, each in enumerate(arguments) if each.is_output}
    prologue = epilogue = ""
    for index, name in outputs.items():
        prologue += f"hipbuild::ptx::Word<sizeof hipbuild_out{index}> {name}; "
        prologue += f"hipbuild::ptx::copy_in({name}, hipbuild_out{index}); "
        epilogue += f"hipbuild::ptx::copy_out(hipbuild_out{index}, {name}); "
    for position, argument in enumerate(arguments):
        if shared := outputs.get(argument.letters or ""):  # "0" is the same register as %0
            prologue += f"hipbuild::ptx::set_register({shared}, {names[position]}); "
            names[position] = shared
    return names, prologue, epilogue


def _optimization_barrier(arguments: list[Argument]) -> Iterator[Edit]:
    """Give an empty template per-lane registers: to AMD's compiler, "r" is one for all lanes."""
    for argument in arguments:
        letters = argument.letters or ""
        if re.fullmatch(r"[=+]&?[rfdlh]|[flh]", letters):
            text = f'{_NEEDS_HEADER} HIPBUILD_PTX_CONSTRAINT("{letters}", "{letters[:-1]}v")'
            yield Edit(argument.constraint[0].start, argument.constraint[-1].end, text.encode())


def _quoted(text: str) -> str:
    return '"' + re.sub(r'[^ -~]|["\\?]', lambda c: f"\\{ord(c[0]):03o}", text) + '"'
