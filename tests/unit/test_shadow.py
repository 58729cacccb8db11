"""Following includes, and caching translations."""

import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from hipbuild import HipBuildError, files
from hipbuild.cache import Cache
from hipbuild.settings import Settings
from hipbuild.shadow import depfile, overlay, preamble
from hipbuild.shadow.closure import Closure
from hipbuild.shadow.search import Folder, SearchPath
from hipbuild.shadow.store import Store


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def closure_of(source, *folders, exclude=(), version="1"):
    store = Store(Settings(), Cache(Path("cache").absolute()), version)
    search = SearchPath([], [Folder(path, path == "rocm") for path in folders], defaults=False)
    closure = Closure(store, search, exclude)
    closure.add_source(source)
    return closure


def test_the_first_match_wins(project):
    write(project, dict.fromkeys(["src/a.h", "one/a.h", "one/b", "two/b", "two/c.inc"], ""))
    write(project, dict.fromkeys(["rocm/d.h", "two/d.h", "two/n.h"], ""))
    write(project, {"one/n.h": "#include_next <n.h>"})
    write(
        project,
        {
            "src/m.cu": '#include "a.h"\n#include <b>\n#include "c.inc"\n'
            "#include <d.h>\n#include <n.h>"
        },
    )
    found = closure_of("src/m.cu", "one", "rocm", "two").files
    assert list(found) == ["src/m.cu", "src/a.h", "one/b", "two/c.inc", "one/n.h", "two/n.h"]


def test_a_name_that_a_macro_builds_is_followed(project):
    write(project, dict.fromkeys(["one/old/a.h", "one/new/a.h", "one/new/b.h", "one/new/c.h"], ""))
    macros = "#if OLD\n#define IN(x) <old/x>\n#else\n#define IN(name) <new/name>\n#endif"
    write(project, {"m.cu": '#include "in.h"\n#include IN(a.h)\n#include "n.h"', "in.h": macros})
    write(project, {"n.h": "#include IN(b.h)\n#include OTHER(c.h)"})
    found = {path for path in closure_of("m.cu", "one").files if path.startswith("one")}
    assert found == {"one/old/a.h", "one/new/a.h", "one/new/b.h"}


def test_cycles_end_even_through_links(project):
    write(
        project,
        {"m.cu": '#include "a.h"', "a.h": '#include "x/a.h"\n#include "y/a.h"\n#include "m.cu"'},
    )
    (project / "x").symlink_to(".")
    (project / "y").symlink_to(".")
    assert {Path(path).resolve().name for path in closure_of("m.cu").files} == {"m.cu", "a.h"}


def test_two_files_that_clang_would_confuse_are_refused(project):
    write(project, {"m.cu": '#include "a.h"\n#include "link/../a.h"', "a.h": "int a;"})
    write(project, {"far/a.h": "cudaStream_t b;", "far/deep/keep": ""})
    (project / "link").symlink_to("far/deep")
    with pytest.raises(HipBuildError, match="different files"):
        overlay.write(closure_of("m.cu"), project / "cache")


def test_excluded_files_are_followed_but_not_translated(project):
    write(
        project,
        {"m.cu": '#include "v/a.h"', "v/a.h": '#include "../b.h"\ncudaFree', "b.h": "cudaFree"},
    )
    assert closure_of("m.cu", exclude=[f"{project}/v"]).changed() == {"v/../b.h": b"hipFree"}


def test_an_edit_that_keeps_size_and_date_is_seen(project):
    source = write(project, {"m.cu": "cudaFree(a)"}) / "m.cu"
    before = source.stat()
    first = closure_of("m.cu")
    source.write_text("cudaFree(b)")
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (first.changed(), closure_of("m.cu").changed()) == (
        {"m.cu": b"hipFree(a)"},
        {"m.cu": b"hipFree(b)"},
    )


@pytest.mark.parametrize(
    ("changed", "expected"),
    [({"cuda_version": "13.5"}, b"cudaMemLocation"), ({"rename": {"cudaMemLocation": "X"}}, b"X")],
)
def test_a_translation_is_not_reused_under_other_settings(changed, expected, project):
    write(project, {"m.cu": "cudaMemLocation where; cudaError_t status;"})
    for settings, name in (({}, b"hipMemLocation"), (changed, expected)):
        store = Store(Settings(**settings), Cache(project / "cache"), "1")
        assert store.get("m.cu").text.split()[0] == name


def test_translations_are_reused_unless_damaged_or_of_another_version(project, monkeypatch):
    write(project, {"m.cu": "cudaFree(a)"})
    closure_of("m.cu")
    (record,) = project.glob("cache/*/translations/*")
    whole = record.read_bytes()
    for damaged in (b"", whole[:-3], whole.replace(b"hipFree", b"hipFrex")):
        record.write_bytes(damaged)
        assert closure_of("m.cu").changed() == {"m.cu": b"hipFree(a)"}
    monkeypatch.setattr(Store, "_translator", None)
    assert closure_of("m.cu").changed() == {"m.cu": b"hipFree(a)"}
    with pytest.raises(AttributeError):
        closure_of("m.cu", version="2")


def test_a_huge_file_is_refused_unread(project):
    with (project / "m.cu").open("wb") as file:
        file.truncate(files.MAX_SOURCE_SIZE + 1)
    with pytest.raises(HipBuildError, match="limit of 256 MiB"):
        closure_of("m.cu")


def test_a_missing_source_suggests_its_neighbour(project):
    write(project, {"src/kernel.cu": ""})
    with pytest.raises(HipBuildError, match=r"Did you mean src/kernel\.cu"):
        closure_of("src/kernels.cu")


@given(st.lists(st.text("a b$#;'\"é", min_size=1), min_size=1))
def test_depfiles_round_trip(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "round-trip.d"
    path.write_bytes(depfile.render("out", names, phony=True).replace(b"out :", b"out:"))
    assert depfile.read(path) == names


@pytest.mark.parametrize(
    ("source", "headers"),
    [
        ("// x\n#include <a>\n#include <b>\nint x;\n#include <c>", ["a", "b"]),
        ('#include "own.h"\n#include "own.h"\n#include <b>', ["a", "b"]),
        ('#include "code.h"\n#include <b>', ["a"]),
        ("#ifdef GIVEN\n#include <a>\n#else\nint x;\n#endif\n#include <b>", ["a", "b"]),
        ("#if !defined(GIVEN)\n#include <a>\n#elif defined X\n#else\n#include <b>\n#endif", ["b"]),
        ("#include <a>\n#if X > 1\n#define Y\n#endif\n#include <b>", ["a", "b"]),
        ("#include <a>\n#if X > 1\n#include <c>\n#endif\n#include <b>", ["a"]),
        ("#if X > 1\n#define Y\n#endif\n#ifdef Y\n#include <a>\n#endif", []),
        ("#if X > 1\n#else\nint x;\n#endif\n#include <a>", []),
        ("#define X Y\n#if X > 1\n#endif\n#include <a>", []),
        ("#pragma pack(1)\n#include <a>", []),
        ('extern "C" {\n#include <a>\n}', []),
    ],
)
def test_preamble(project, source, headers):
    write(
        project,
        {"m.cu": source, "own.h": "#pragma once\n#include <a>", "code.h": "#include <a>\nint y;"},
    )
    found = preamble.read(closure_of("m.cu"), "m.cu", [], {b"GIVEN"})
    assert [header.name for header in found] == headers
