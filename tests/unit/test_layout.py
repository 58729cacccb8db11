"""Imports go one way, in the order that docs/architecture.md gives."""

import ast
import re
import sys
from graphlib import TopologicalSorter

from support import REPOSITORY, run

from hipbuild import components

PACKAGE = REPOSITORY / "hipbuild"
PAGE = (REPOSITORY / "docs/architecture.md").read_text()
ROWS = re.findall(r"^\| (`.*?) \|", PAGE.partition("\n## Components")[0], re.MULTILINE)
LAYER = {name: index for index, row in enumerate(ROWS) for name in re.findall(r"\w+", row)}
MODULES = [path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE or path.name[0] != "_"]


def owner(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def dotted(path):
    return ".".join(path.relative_to(REPOSITORY).with_suffix("").parts).removesuffix(".__init__")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_module_has_a_row():
    assert set(map(owner, MODULES)) == set(LAYER)


def test_imports_go_one_way():
    upward = {
        (owner(path), name[1])
        for path in MODULES
        for name in imports(path)
        if name[0] == "hipbuild" and name[1:] and name[1] != owner(path)
        if LAYER.get(name[1], -1) >= LAYER[owner(path)]
    }
    assert upward == set()


def test_no_module_is_in_a_cycle():
    """Imports inside functions count too."""
    known = set(map(dotted, MODULES))

    def module(name):
        return next((m for m in (".".join(name), ".".join(name[:-1])) if m in known), "")

    graph = {dotted(path): set(map(module, imports(path))) for path in MODULES}
    assert set(TopologicalSorter(graph).static_order()) >= known


def spelled(path):
    """Yield the names and the strings in a module's code, which leaves out its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        for _, value in ast.iter_fields(node) if node not in docstrings else ():
            if isinstance(value, str | bytes):
                yield value if isinstance(value, str) else value.decode("latin-1")


def test_the_mechanisms_name_no_component():
    named = {word for one in components.ALL for word in (one.name, one.title, one.rocm_library)}
    named |= {*components.LINKED, *(start for one in components.ALL for start in one.headers)}
    # These are also plain words, or name the language.
    plain = {"", "absent", "complex", "cuda", "driver", "runtime"}
    words = {word.lower().rstrip("/_") for word in named} - plain
    pattern = rf"(?<![a-z])(?:{'|'.join(map(re.escape, words))})(?![a-z])"
    assert re.search(pattern, "with_torch")
    found = {
        (dotted(path), match)
        for path in MODULES
        if owner(path) in ("compiler", "shadow", "translate")
        for text in spelled(path)
        for match in re.findall(pattern, text.lower())
    }
    assert found == set()


def test_only_one_package_imports_torch():
    assert {owner(path) for path in MODULES for name in imports(path) if name[0] == "torch"} == {
        "torch"
    }


def test_the_driver_needs_only_the_standard_library():
    names = [dotted(path) for path in MODULES if LAYER[owner(path)] <= LAYER["driver"]]
    names = set(names) - {"hipbuild.codeobjects", "hipbuild.ownwheel"}
    code = f"import {', '.join(names)}; print('imported')"
    assert run(sys.executable, "-S", "-c", code, cwd=REPOSITORY).stdout == "imported\n"
