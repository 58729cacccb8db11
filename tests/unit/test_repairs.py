"""Reading clang's messages, and the edits that answer them."""

from types import SimpleNamespace

import pytest

from hipbuild.compiler.repairs import texts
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
