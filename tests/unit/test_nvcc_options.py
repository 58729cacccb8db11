"""nvcc's command line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hipbuild import HipBuildError
from hipbuild.nvcc import capability
from hipbuild.nvcc.options import BY_SPELLING, OPTIONS, Takes
from hipbuild.nvcc.parse import parse
from hipbuild.nvcc.request import Request, SourceFile


@pytest.mark.parametrize(
    ("words", "field", "value"),
    [
        (["-DA=1,B", "-D", "C", "--define-macro=D", "-UE"], "macros", "-DA=1 -DB -DC -DD -UE"),
        (["-Ia,b", "-I", "c", "-I=d", "--include-path", "e"], "include_dirs", "a b c d e"),
        (["-isystem=a", "-isystem", "b", "-isystem/c"], "system_dirs", "a b /c"),
        (["-Xcompiler", "-fPIC,-Wall", "-O2"], "host_flags", "-fPIC -Wall -O2"),
        (["-Xcompiler=-fPIC -Wall", "-O", "1"], "host_flags", "-fPIC -Wall -O1"),
        (["--compiler-options", "'-fPIC'"], "host_flags", "-fPIC"),
        (["-Xcompiler", ',"-fPIC","-g"'], "host_flags", "-fPIC -g"),
        (['-Xcompiler="-fPIC -Wl,-z,now"'], "host_flags", "-fPIC -Wl,-z,now"),
        (["-Xcompiler", "-DA,-I,b"], "macros", "-DA"),
        (["-Xcompiler", "-DA,-I,b"], "include_dirs", "b"),
        (["-Werror", "all-warnings", "-Werror", "-fPIC"], "host_flags", "-Werror -fPIC"),
        (
            ["-lm,dl", "a.o", "-Xlinker", "-z,now"],
            "link_items",
            "-lm -ldl a.o -Xlinker -z -Xlinker now",
        ),
        (["-Xptxas", "-v,-O3"], "assembler_flags", "-v -O3"),
        (["-forward-unknown-to-host-compiler", "--odd"], "host_flags", "--odd"),
    ],
)
def test_lists(words, field, value):
    assert getattr(parse(words), field) == tuple(value.split())


@pytest.mark.parametrize(
    ("word", "macros"),
    [
        ('-DA="x,y"', ['-DA="x,y"']),
        (r"-DA=f(x\,y)", ["-DA=f(x,y)"]),
        (r"-DA=\"x\"", ['-DA="x"']),
        (r'-DA="x\"y"', [r'-DA="x\"y"']),
        ("-DA=$x y;#'{}", ["-DA=$x y;#'{}"]),
    ],
)
def test_macro_values_follow_nvcc(word, macros):
    assert list(parse([word]).macros) == macros


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["-dc"], {"mode": "compile", "relocatable": True}),
        (["-rdc=true", "--relocatable-device-code", "false"], {}),
        (["-MM"], {"mode": "dependencies", "dependencies": "own"}),
        (["--std", "c++14"], {"standard": "c++14"}),
        (["-std=gnu++17"], {"standard": "gnu++17"}),
        (["--default-stream", "per-thread"], {"per_thread_stream": True}),
        (["-odir", "out", "-o=a b.o"], {"output_folder": "out", "output": "a b.o"}),
        (["-t0", "-ftz=true", "-use_fast_math"], {"flush_denormals": True, "fast_math": True}),
        (["--offload-arch=native", "-Xnvlink", "-v", "-m64"], {}),
    ],
)
def test_whole_requests(words, expected):
    assert parse(words) == Request(**expected)


def test_languages():
    assert parse(["a.cu", "b.c", "c.o", "libd.so.1"]).sources == (
        SourceFile("a.cu", "cu"),
        SourceFile("b.c", "c"),
    )
    assert parse(["a.cpp", "-x", "cu", "b.a"]).sources == (SourceFile("a.cpp", "cu"),)


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.long or option.short)
def test_every_spelling_of_an_option_means_the_same(option, tmp_path):
    value = next(iter(option.result)) if isinstance(option.result, dict) else "2"
    if option.field == "options_file":
        value = str(tmp_path / "options")
        (tmp_path / "options").write_text("-c")
    names = [name for name, row in BY_SPELLING.items() if row is option]
    forms = [[name] for name in names]
    if option.takes is not Takes.NOTHING:
        forms = [form for name in names for form in ([name, value], [f"{name}={value}"])]
    assert forms
    for form in forms:
        if option.refusal:
            with pytest.raises(HipBuildError, match=f"option {form[0].split('=')[0]} has no AMD"):
                parse(form)
        else:
            assert parse(form) == parse(forms[0])
            assert option.field or parse(form) == Request()


def test_options_files_nest_and_take_any_line_ending(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outer").write_bytes(b'\xef\xbb\xbf-I"a b"\r\n--options-file inner\r\n-DLAST')
    (tmp_path / "inner").write_text("-DINNER")
    request = parse(["-DFIRST", "-optf", "outer"])
    assert (request.include_dirs, request.macros) == (("a b",), ("-DFIRST", "-DINNER", "-DLAST"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--use-fast-math"], "Did you mean --use_fast_math"),
        (["-o"], "-o needs a value"),
        (["-rdc=maybe"], "Expected one of true, false"),
        (["-m32"], "Expected one of 64"),
        (["kernel.txt"], "-x cu"),
        (["-Xcompiler", "'-g"], "no closing quotation"),
        (["-optf", "missing"], "cannot read the options file missing"),
        (["-optf", "loop"], "includes itself"),
    ],
)
def test_errors(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loop").write_text("-optf loop,loop")
    with pytest.raises(HipBuildError, match=message):
        parse(words)


WORDS = st.sampled_from([*BY_SPELLING, "a.cu", "--", "-", "@"]) | st.text("-=,\"'\\ DIOlx3\0é")


@given(st.lists(st.lists(WORDS, min_size=1, max_size=2).map("".join), max_size=6))
def test_any_arguments_give_a_request_or_a_message(words):
    try:
        assert isinstance(parse(words), Request)
    except HipBuildError as error:
        assert error.cause


@pytest.mark.parametrize(
    ("options", "claimed"),
    [
        ("", 800),
        ("-arch=native", 800),
        ("-arch=all-major", 800),
        ("-arch=sm_60", 800),
        ("-arch=sm_86", 860),
        ("-arch sm_90a", 900),
        ("-arch=sm_75 -arch=sm_89", 890),
        ("--gpu-architecture=compute_120", 1200),
        ("-arch=compute_70 -code=sm_70", 700),
        ("-arch=compute_70 -code=sm_70,compute_70", 800),
        ("-arch=compute_70 -code=sm_80", 800),
        ("-gencode arch=compute_90,code=sm_90 -gencode=arch=compute_89,code=compute_89", 890),
        ("-gencode arch=compute_90,code=sm_90 -gencode arch=compute_80,code=sm_80", 800),
        ("--generate-code=arch=compute_75,code=[compute_75,sm_75]", 800),
        ('-gencode=arch=compute_75,code="sm_75"', 750),
    ],
)
def test_the_capability_follows_only_what_8_0_cannot_run(options, claimed):
    assert capability.claimed(parse(options.split()), 800) == claimed
