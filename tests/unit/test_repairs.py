"""Reading clang's messages, and the edits that answer them."""

from types import SimpleNamespace

import pytest

from hipbuild.compiler.repairs import texts, without_clues
from hipbuild.shadow.store import Translated

SHARED = "error: initialization is not supported for __shared__ variables"
OVERLOAD = "error: __host__ function 'f' cannot overload __host__ __device__ function 'f'"
JUMP = "error: cannot jump from switch statement to this case label"
BYPASS = "note: jump bypasses variable initialization"


def repaired(folder, text, *remarks):
    """Return what becomes of a file. Each remark is about the first place that has its marker."""
    path = folder / "a b: c.cu"
    path.write_bytes(text)
    lines = []
    for marker, message in remarks:
        before = text[: text.index(marker)].split(b"\n")
        lines.append(f"\x1b[1m{path}:{len(before)}:{len(before[-1]) + 1}: \x1b[0m{message}\n")
    closure = SimpleNamespace(files={str(path): Translated("digest")})
    return texts(closure, "".join(lines)).get("digest")


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"// caf\xe9\r\n\t"])
def test_qualifiers_go_before_the_scopes(start, tmp_path):
    text = start + b"BOTH int f();\r\nint* n::A<B<int>, 2>::f(int) {}\r\n"
    remarks = (b"f(int", OVERLOAD), (b"f()", "note: previous declaration is here")
    result = repaired(tmp_path, text, *remarks)
    both = b"HIPBUILD_ALSO_HOST HIPBUILD_ALSO_DEVICE "
    assert result == text.replace(b"f()", both + b"f()").replace(b"n::", both + b"n::")
    assert repaired(tmp_path, result, *remarks) is None


def test_a_macro_is_repaired_once_in_its_definition(tmp_path):
    text = b"#define M __shared__ T x[2];\nM // one\nM // two\n"
    note = b"x[2]", "note: expanded from macro 'M'"
    result = repaired(tmp_path, text, (b"M // one", SHARED), note, (b"M // two", SHARED), note)
    assert result == text.replace(
        b"x[2];", b"HIPBUILD_SHARED_TYPE(x)[2]; HIPBUILD_SHARED_STORAGE(x)"
    )


@pytest.mark.parametrize("declaration", [b"x = 1;", b"x(1);", b"x{1};", b"x[1] = {1};"])
def test_a_written_initializer_stays_an_error(declaration, tmp_path):
    assert repaired(tmp_path, b"__shared__ T " + declaration, (b"x", SHARED)) is None


def test_a_label_in_a_nested_block_stays_an_error(tmp_path):
    text = b"switch (n) { case 0: int x = 1; while (x) { case 1: f(); } }"
    assert repaired(tmp_path, text, (b"case 1", JUMP), (b"x = 1", BYPASS)) is None


def test_two_definitions_of_the_projects_own_stay_an_error(tmp_path):
    remarks = (b"f(int b", "error: redefinition of 'f'"), (b"f(int a", "note: previous definition")
    assert repaired(tmp_path, b"void f(int a) {}\nvoid f(int b) {}", *remarks) is None


def test_an_argument_is_repaired_where_it_is_written(tmp_path):
    text = b"#define M(x, ...) (x, __VA_ARGS__)\nM(T::a(1), T::b(2))\n"
    error = "error: missing 'typename' prior to dependent type name"
    note = "note: expanded from macro 'M'"
    remarks = (b"T::a", error), (b"x, __", note), (b"T::b", error), (b"__VA", note)
    assert repaired(tmp_path, text, *remarks) == text.replace(b"T::", b"typename T::")


@pytest.mark.parametrize(
    ("before", "operand"),
    [
        (b"return ", b"p"),
        (b"x = -", b"a.b(c, d)[e]->f"),
        (b"return (int)", b"(p)"),
        (b"if (a) ", b"n::get<int, A<B>>(1)"),
        (b"x = a > ", b"(p)"),
        (b"x = y * ", b"static_cast<M*>(p)"),
    ],
)
def test_the_operand_of_an_incomplete_type_is_deferred(before, operand, tmp_path):
    text = b"template <int> int f() { %s%%s->last; }" % before
    remark = b"->last", "error: member access into incomplete type 'M'"
    result = repaired(tmp_path, text % operand, remark)
    assert result == text % (b" HIPBUILD_LATER(%s)" % operand)
    assert repaired(tmp_path, result, remark) is None


def test_only_lambdas_with_qualifiers_are_marked(tmp_path):
    others = b"ask; delete[] p; int f([[unused]] int); a[0] XOR(b); g([=] mutable {}, [] D {}());\n"
    text = others + b"#define L [=] H D\nf([a = b[0]] D (int) -> int {});"
    result = repaired(tmp_path, text, (b"ask", "error: no 'hipbuild_lambdas_are_unmarked'"))
    assert result == others + (
        b"#define L HIPBUILD_LAMBDA(0, H D) [=] H D\n"
        b"f(HIPBUILD_LAMBDA(1, D) [a = b[0]] D (int) -> int {});"
    )


def test_the_warning_that_only_guides_repairs_is_not_shown():
    clue = (
        "In file included from a.cu:1:\n"
        "a.h:2:5: warning: target-attribute based function overloads are not supported\n"
        '    2 | int f() { puts("error: "); }\n'
        "a.h:1:16: note: previous declaration is here\n"
    )
    others = "In file included from a.cu:2:\nb.h:1:1: warning: unused\n    1 | x\n"
    assert (
        without_clues(others + clue + others + "lld: error: x\n") == f"{others * 2}lld: error: x\n"
    )
