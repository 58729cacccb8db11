"""The tokenizer and `hipify`."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hipbuild import HipBuildError, hipify, translators
from hipbuild.settings import Settings
from hipbuild.translate import includes
from hipbuild.translate.lexer import Source

FOR_BUILD = translators.for_build(Settings())


def built(text):
    return FOR_BUILD.translate(text.encode()).text.decode()


@pytest.mark.parametrize(
    ("cuda", "hip"),
    [
        ("cudaMalloc(&p, 4);", "hipMalloc(&p, 4);"),
        ("cublasHandle_t h; cufftHandle f;", "hipblasHandle_t h; hipfftHandle f;"),
        ("#include <cuda_runtime.h>", "#include <hip/hip_runtime.h>"),
        ("# /* why */ include <cuda_fp16.h>", "# /* why */ include <hip/hip_fp16.h>"),
        ("int n = 1'000; cudaFree(p); // it's", "int n = 1'000; hipFree(p); // it's"),
        ("int n = 0xA'B; cudaFree(p);", "int n = 0xA'B; hipFree(p);"),
        ("case'\"': cudaFree(p);", "case'\"': hipFree(p);"),
        ("u8'\"'; cudaFree(p);", "u8'\"'; hipFree(p);"),
        (r'"\\"; cudaFree(p);', r'"\\"; hipFree(p);'),
        ('DIR"(" cudaFree(p);', 'DIR"(" hipFree(p);'),
        ("#error don't\ncudaFree(p);", "#error don't\nhipFree(p);"),
        (
            "// old Mac\r#include <cuda.h>\rcudaFree",
            "// old Mac\r#include <hip/hip_runtime.h>\rhipFree",
        ),
        ("/***/cudaFree/**/(p)", "/***/hipFree/**/(p)"),
        ("\ufeffcudaFree(p);\r\n", "\ufeffhipFree(p);\r\n"),
        ("k << <1, (8 >> 1) >> > (p);", "k <<< 1, (8 >> 1) >>>  (p);"),
        ("k<<<{2, f(a, b)}, {f(a, b)}>>>({1, 2});", "k<<<dim3{2, f(a, b)}, (f(a, b))>>>({1, 2});"),
        ("k<<<{}, dim3{1}, {}, {s}>>>(a, {});", "k<<<dim3{}, dim3{1}, (0), (s)>>>(a, {});"),
        ("k<<<f<a, b>(), {}>>>();", "k<<<f<a, b>(), {}>>>();"),
        ("#define U #pragma unroll /* all */ 4 // why", '#define U _Pragma("unroll 4") // why'),
        ('#define W # pragma message("a\\n")', r'#define W _Pragma("message(\"a\\n\")")'),
        ("#define P(pragma) #pragma", "#define P(pragma) #pragma"),
        ("k<<<f<g<int>>(), n<t>> >>(p);", "k<<<f<g<int>>(), n<t>>>> (p);"),
        ("#ifdef __CUDA_ARCH__", "#ifdef __HIP_DEVICE_COMPILE__"),
        ("#if defined(__CUDACC__)", "#if defined(__HIPCC__)"),
        ("#if __CUDA_ARCH__ >= 610", "#if (__HIP_DEVICE_COMPILE__ ? 800 : 0) >= 610"),
        ("int v = CUDA_VERSION;", "int v = 12090;"),
    ],
)
def test_translates(cuda, hip):
    assert hipify(cuda) == hip
    assert hipify(cuda.encode()) == hip.encode()


@pytest.mark.parametrize(
    "text",
    [
        '"cudaMalloc"',
        "// cudaMalloc",
        "// continued \\\ncudaMalloc",
        "// continued \\\r\ncudaMalloc",
        "/* cudaMalloc \n cudaFree */",
        "/* never closed cudaMalloc",
        'R"x(" )" cudaMalloc)x"',
        'u8R"(\ncudaMalloc\n)"',
        '"a\\\ncudaMalloc"',
        "my_cudaMalloc cudaMalloc2 cudaMallocé $cudaMalloc",
        '#include "cudaMalloc/cuda_helpers.h"',
        "#include <mine/cudaFree.h>",
        "#define cudaFree hipFree",
        "k<<<1, 2>>>(p);",
        "friend out& operator<< <T>(out&, box<box<box<T> > >);",
        "friend out& operator<<<T>(out&, box<box<box<T> > >);",
        "k<<<1, 2; vector<vector<vector<int> > > v;",
        "",
    ],
)
def test_leaves_alone(text):
    assert hipify(text) == text
    assert built(text) == text


@pytest.mark.parametrize("comment", ["é".encode("latin-1"), "核函数".encode("gbk"), b"\xff\xfe"])
def test_any_encoding_in_comments(comment):
    assert hipify(b"/* %s */ cudaFree(p);" % comment) == b"/* %s */ hipFree(p);" % comment


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_encodings_are_refused_by_name(encoding):
    with pytest.raises(HipBuildError, match="UTF-16"):
        hipify("cudaFree(p);".encode(encoding))


def test_a_launch_split_over_lines_keeps_them():
    assert built("k <<\n<1, 2>>\n>(p);").split() == ["k", "<<<", "1,", "2>>>", "(p);"]
    assert built("#define L k << \\\n<1, 2>>>(p)\nx").split() == [
        *("#define", "L", "k", "<<<", "\\", "1,", "2>>>(p)", "x")
    ]


def test_builds_get_our_own_compiler_macros_and_keep_header_names():
    source = "#include <cuda_runtime.h>\n#if __CUDA_ARCH__ && defined __NVCC__"
    assert built(source) == source.replace("__CUDA_ARCH__", "HIPBUILD_CUDA_ARCH").replace(
        "__NVCC__", "HIPBUILD_NVCC"
    )


def test_the_rename_setting_adds_and_overrides():
    translator = translators.for_build(Settings(rename={"foo": "bar", "cudaFree": "myFree"}))
    assert translator.translate(b"foo cudaFree food").text == b"bar myFree food"


@pytest.mark.parametrize("name", ['"a\\\nb.h"', '"a\\\r\nb.h"', "<a\\\nb.h>", "<a/*\n*/b.h>"])
def test_a_header_name_that_spans_lines_is_left_to_the_compiler(name):
    text = f"#include {name}\nint x;"
    assert built(text) == text
    assert [found.name for found in includes.find(Source(text.encode()))] == [b""]


def test_includes_are_found_in_every_form():
    source = Source(
        b'\xef\xbb\xbf#include "a b.h"\r\n  #  include_next <c/d>\n#include NAME\n'
        b'// #include "no.h"\n#if __has_include("e.h")\n#define X \\\n#include "no.h"\n'
    )
    assert [found[:3] for found in includes.find(source)] == [
        (b"a b.h", True, False),
        (b"c/d", False, True),
        (b"", False, False),
        (b"e.h", True, False),
    ]


def test_tokens_read_the_same_in_both_directions():
    source = Source(b'a->b /* c */ <<= L"x y" + \'"\' :: d ## 42 // e')
    forwards = list(source.after(0))
    assert [token.text for token in forwards] == b'a -> b <<= L"x_y" + \'"\' :: d ## 42'.replace(
        b" ", b"\n"
    ).replace(b"_", b" ").split(b"\n")
    assert list(source.before(len(source.text))) == forwards[::-1]


PLAIN = [
    *("<<<", ">>>", "operator<<<T>", "(", ")", "{", "}", ";", ",", "#", "#define ", "#include "),
    *('"', "'", "\\", "\\\n", "\n", "\r\n", "//", "/*", "*/", 'R"(', ')"', "1'0", "x", "é"),
]
CUDA = [
    "<< <",
    ">> >",
    " ",
    "cudaFree",
    "__CUDA_ARCH__",
    "warpSize",
    "__shared__ ",
    "asm(",
    "<cuda.h>",
]


def texts(pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map("".join)


@given(texts(PLAIN + CUDA))
def test_lines_are_kept(text):
    assert hipify(text).count("\n") == built(text).count("\n") == text.count("\n")


@given(texts([piece for piece in PLAIN if "<" not in piece]) | st.text("abc <=\n\"'/*"))
@example("<<//\n<")
def test_text_without_cuda_is_unchanged(text):
    # A launch may have spaces and comments between its chevrons.
    gap = r"(?:\s|//[^\n]*\n|/\*.*?\*/)*"
    assert built(text) == text or re.search(f"<{gap}<{gap}<", text, re.DOTALL)


@given(st.binary())
def test_any_bytes_give_a_result_or_a_message(data):
    try:
        assert FOR_BUILD.translate(data).text.count(b"\n") == data.count(b"\n")
    except HipBuildError as error:
        assert "UTF-16" in error.cause
