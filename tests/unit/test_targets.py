"""The table of GPUs, the header that is made from it, and that nothing else knows a GPU."""

import ast
import re
import subprocess

import pytest
from support import REPOSITORY

from hipbuild.rocm import targets
from hipbuild.toolkit import capabilities

PACKAGE = REPOSITORY / "hipbuild"
SOURCES = [path for path in PACKAGE.rglob("*") if path.is_file() and path.suffix != ".pyc"]
NAMED = re.compile(r"gfx\d\w*|__amdgcn_(?:processor|target_id)__", re.IGNORECASE)
RAW = re.compile(r"__gfx\d\w*", re.IGNORECASE)


def without_comments(text):
    return re.sub(r"//.*|/\*(?s:.*?)\*/", "", text)


def gpus_named(text, suffix):
    """A sentence may give a target as an example, but never clang's macro for one."""
    if suffix != ".py":
        return NAMED.findall(without_comments(text))
    nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant))
    strings = (str(node.value) for node in nodes)
    return [
        name
        for string in strings
        for name in (RAW if re.search(r"\b[a-z]+ [a-z]+\b", string) else NAMED).findall(string)
    ]


@pytest.mark.parametrize(
    ("text", "suffix", "found"),
    [
        ("#if defined(__GFX11__)  // as on gfx1100", ".h", ["GFX11__"]),
        ('strstr(device.gcnArchName, "gfx94")', ".h", ["gfx94"]),
        ('LIMITS = {"gfx950": 1}', ".py", ["gfx950"]),
        ('names = "gfx942 gfx950".split()', ".py", ["gfx942", "gfx950"]),
        ('text = "#if defined __gfx942__"', ".py", ["__gfx942__"]),
        ('say("Set one, for example gfx942.")', ".py", []),
    ],
)
def test_a_named_gpu_is_noticed(text, suffix, found):
    assert gpus_named(text, suffix) == found


def test_only_the_table_names_a_gpu():
    found = {path: gpus_named(path.read_text(), path.suffix) for path in SOURCES}
    assert [path for path, names in found.items() if names] == [PACKAGE / "rocm/targets.py"]


def test_headers_test_only_capabilities_that_are_defined():
    """The preprocessor would take any other for zero."""
    defined = set(re.findall(r"#define (\w+)", capabilities.header()))
    texts = {path: path.read_text() for path in SOURCES if path.suffix != ".py"}
    used = {path: set(re.findall(r"HIPBUILD_GPU_\w+", text)) for path, text in texts.items()}
    assert set() < set().union(*used.values()) <= defined
    # A fragment is read in the middle of a header.
    whole = [path for path in used if used[path] and path.suffix != ".inc"]
    assert [path for path in whole if f"#include <{capabilities.PATH}>" not in texts[path]] == []


@pytest.mark.parametrize(
    ("target", "wave_size", "kibibytes", "has_textures"),
    [
        ("gfx803", 64, 64, True),
        ("gfx90a:xnack-", 64, 64, True),
        ("gfx90c", 64, 64, True),
        ("gfx942:sramecc+:xnack-", 64, 64, False),
        ("gfx950:xnack+", 64, 160, False),
        ("gfx9-generic", 64, 64, True),
        ("gfx9-4-generic", 64, 64, False),
        ("gfx10-3-generic", 32, 64, True),
        ("gfx1100", 32, 64, True),
    ],
)
def test_what_a_target_has(target, wave_size, kibibytes, has_textures):
    assert targets.family(target)[:3] == (wave_size, kibibytes * 1024, has_textures)


def test_a_new_gpu_is_like_its_generation_and_a_new_generation_gets_the_defaults():
    without_cores = targets.family("gfx1100")._replace(matrix_cores=targets.MatrixCores.NONE)
    assert targets.family("gfx1170") == without_cores != targets.USUAL
    assert targets.family("gfx1300") == targets.family("gfx2000") == targets.USUAL


def test_the_host_knows_how_slow_double_is_from_the_generation():
    for members, family in targets.FAMILIES.items():
        for name in (member for member in members if isinstance(member, str)):
            generic = re.sub(r"(-.*|..)$", "-generic", name)
            assert family.double_slowdown == targets.family(generic).double_slowdown
    checks = "".join(
        f'\n_Static_assert(HIPBUILD_GPU_DOUBLE_SLOWDOWN_OF({generation}) == {slowdown}, "");'
        for generation, slowdown in {8: 32, 9: 2, 11: 32, 13: 32}.items()
    )
    command = ["gcc", "-fsyntax-only", "-w", "-xc", "-"]
    assert subprocess.run(command, input=capabilities.header() + checks, text=True).returncode == 0
