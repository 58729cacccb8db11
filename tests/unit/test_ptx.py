"""The PTX translator, without a compiler."""

import random
import re
import runpy
import sys

import pytest
from ptx_model import cases
from ptx_model.program import Program
from support import REPOSITORY, TESTS, run

from hipbuild.translate import ptx
from hipbuild.translate.lexer import Source
from hipbuild.translate.ptx import emit, table
from hipbuild.translate.rules import Edit, Finding, apply

PROGRAMS = sorted((TESTS / "integration" / "ptx").glob("*.cu"))


def translate(text):
    source = Source(text.encode() if isinstance(text, str) else text)
    results = [
        each for name in source.find(ptx.RULES) for each in ptx.RULES[name.text](source, name)
    ]
    edits = [each for each in results if isinstance(each, Edit)]
    return apply(source, edits), [each for each in results if isinstance(each, Finding)]


def test_every_row_of_the_table_is_run_by_a_test(monkeypatch):
    rows = [form for group in table.INSTRUCTIONS.values() for form in group]
    modelled = [form for form in rows if form.opcode in cases.MODELLED]
    program = Program(case for form in modelled for case in cases.cases_of(form))
    used = set(table.FORMS["bra"])  # It becomes a goto, not a call; statements.cu has a loop.
    call = emit._call
    monkeypatch.setattr(emit, "_call", lambda row, *rest: used.add(row.form) or call(row, *rest))

    effects = (TESTS / "integration" / "ptx" / "effects.cu").read_text()
    for text in (program.source, effects):
        assert {finding.code for finding in translate(text)[1]} <= {"matrix-emulated"}
    assert [form for form in rows if form not in used] == []
    assert [name for name in table.SPECIAL_REGISTERS if name.lstrip("%") not in effects] == []


def test_the_documented_list_is_current():
    tool = runpy.run_path(str(REPOSITORY / "tools" / "generate_ptx_docs.py"))
    assert tool["PAGE"].read_text() == tool["page"](), "run tools/generate_ptx_docs.py"


def test_the_table_is_loaded_only_for_asm():
    code = "import sys, hipbuild; hipbuild.hipify('int x;'); print(*sys.modules)"
    assert "ptx.table" not in run(sys.executable, "-c", code).stdout


@pytest.mark.parametrize(
    "text",
    [
        'asm volatile("v_add_f32 %0, %1, %2; sum" : "=v"(a) : "v"(b), "v"(c));',
        'asm volatile("s_waitcnt lgkmcnt(0)\\n\\ts_barrier;" ::: "memory");',
        '__asm__ volatile("rdtsc; shl $32, %%rdx; or %%rdx, %0;" : "=a"(t) :: "rdx");',
        'asm("{movl %1, %0|mov %0, %1};" : "=r"(a) : "r"(b));',
        'asm(".byte 0x0f, 0x01, 0xd0;" : "=a"(a), "=d"(b) : "c"(0));',
        'asm("vadd.f32 q0, q1, q2\\n" ::: "q0");',
        'asm volatile("" : : "r,m"(value) : "memory");',
        'int f() __asm__("other_name"); register long sp asm("rsp");',
        '// asm("trap;");\nconst char* s = "asm(\\"trap;\\")"; int asm;',
    ],
)
def test_other_assembly_is_left_alone(text):
    assert translate(text) == (text.encode(), [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wgmma.commit_group.sync.aligned;", "wgmma.commit_group.sync.aligned has no AMD"),
        ("tex.2d.v4.f32.f32 {a, b, c, d}, [t, {x, y}];", "tex.2d.v4.f32.f32 has no AMD"),
        ("cvt.rzi.f32.s32 %0, %0;", "cvt.rzi.f32.s32 has no AMD"),
        ("ret.uni;", "ret.uni has no AMD"),
        ("add.u32 %0, %0;", "not supported with these operands"),
        ("add.u32 %0, %0, %1;", "no operand %1"),
        ("add.u32 %0, %0, 1 +;", "expression is incomplete"),
        ("mov.u32 %0, %%smid;", "numbered with gaps"),
        ("ld.const.u32 %0, [table];", "operand table"),
        ("{ .reg .u32 t; } mov.u32 %0, t;", "operand t"),
        ("{ .shared .u32 t; mov.u32 %0, t; }", "directive .shared"),
        ("bra ELSEWHERE;", "label ELSEWHERE"),
        ("mov.u32 %0, 1; mov.u32 %0, 2", "semicolon"),
    ],
)
def test_refusals(text, cause):
    code, [finding] = translate(f'\n  asm("{text}" : "+r"(x));')
    assert finding[:3] == ("ptx-unsupported", 2, 3)
    assert cause in finding.cause
    assert finding.remedy
    assert b".error" in code


def test_a_register_from_either_branch_of_an_if_is_refused():
    declaration = 'asm("{ .reg .pred p; setp.eq.u32 p, 0, 0;");'
    _, [finding] = translate(
        f'#if A\n{declaration}\n#else\n{declaration}\n#endif\nasm("@p trap;");'
    )
    assert "two scopes" in finding.cause


def test_branches_with_different_operands_are_refused():
    _, [finding] = translate('asm("neg.s32 %0, %1;" : "=r"(a) :\n#if A\n"r"(b),\n#endif\n"r"(c));')
    assert "depend on the preprocessor" in finding.cause


def test_matrix_use_is_reported():
    _, findings = translate("wmma::mma_sync(d, a, b, c);")
    assert [finding.code for finding in findings] == ["matrix-emulated"]
    assert translate("rocwmma::mma_sync(d, a, b, c);")[1] == []


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_lines_keep_their_numbers_whatever_ends_them(path):
    text = path.read_bytes()
    code, findings = translate(text)
    numbers = [
        [n for n, line in enumerate(t.splitlines()) if b"CHECK" in line] for t in (text, code)
    ]
    assert numbers[0] == numbers[1]
    saved_on_windows = translate(text.replace(b"\n", b"\r\n"))
    assert saved_on_windows == (code.replace(b"\n", b"\r\n"), findings)


def mutate(rng, text, words):
    pieces = re.findall(r"\w+|\s+|.", text, re.DOTALL)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(pieces) + 1)
        replacement = rng.choice(([], [rng.choice(words)], pieces[start : start + 6] * 2))
        pieces[start : start + rng.randrange(3)] = replacement
    return "".join(pieces)


@pytest.mark.parametrize("rounds", [2000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_fuzzed_statements_give_results_or_findings(rounds):
    rng = random.Random(rounds)
    samples = [
        match[0]
        for path in [*PROGRAMS, *sorted(TESTS.glob("cases/ptx-*/main.cu"))]
        for match in re.finditer(r"(?:#define.*\n)*.*\basm\b(?s:.*?)\);\n", path.read_text())
    ]
    video = [form for form in table.INSTRUCTIONS["Video"] for form in cases.cases_of(form)]
    samples += [f'asm("{re.sub("%[io]", "%", c.text)}" : "=r"(a) : "r"(b), "r"(c));' for c in video]
    words = [
        *"{}[]()<>|!@%,;:.-#\\\"'_\n\0é",
        *("%0", "%9", "%%", "%=", "##", "/*", "//", ".reg", ".b8", ".v4", "<99999>", "1e999", "0f"),
        *("9" * 30, "08", "\\x", "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#define A(A) A(A)\n"),
        *sorted(set(re.findall(r"\.?\w+", "".join(samples)))),
    ]
    translated = 0
    for _ in range(rounds):
        text = mutate(rng, rng.choice(samples), words).encode()
        code, findings = translate(text)
        assert code.count(b"\n") == text.count(b"\n"), text
        assert all(finding.cause and finding.remedy for finding in findings), text
        translated += code != text and not findings
    assert rounds // 20 < translated < rounds - rounds // 20


@pytest.mark.parametrize(
    "text",
    [
        'asm("mov.u32 %0, ' + "(" * 5000 + "1" + ")" * 5000 + ';" : "=r"(x));',
        'asm("' + "{" * 3000 + 'trap;");',
        'asm("trap;" ' * 3000,
        'asm("trap;"\n' + '#if A\n"trap;"\n#endif\n' * 200 + ");",
        '#define A0 "trap;"\n'
        + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(60))
        + 'asm("trap;" A15 A60);',
        '#define Q(x) x\nasm("trap;" ' + "Q(" * 2000 + '""' + ")" * 2000 + ");",
        '#define A(x) asm("trap;" x); B(x) B(x)\n#define B(x) A(x) A(x)\nA("")',
    ],
    ids=["parentheses", "scopes", "unclosed", "conditionals", "doubling", "nesting", "recursion"],
)
def test_huge_statements_end(text):
    assert re.search(rb"op_\w+|\.error", translate(text)[0])
