"""Imports go one way, in the order that docs/architecture.md gives."""

import ast
import re
import sys

from support import REPOSITORY, run

PACKAGE = REPOSITORY / "hipbuild"
ROWS = re.findall(r"^\| (`.*?) \|", (REPOSITORY / "docs/architecture.md").read_text(), re.MULTILINE)
LAYER = {name: index for index, row in enumerate(ROWS) for name in re.findall(r"\w+", row)}
MODULES = [path for path in PACKAGE.rglob("*.py") if path.parent != PACKAGE or path.name[0] != "_"]


def owner(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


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


def test_only_one_package_imports_torch():
    assert {owner(path) for path in MODULES for name in imports(path) if name[0] == "torch"} == {
        "torch"
    }


def test_the_driver_needs_only_the_standard_library():
    names = [
        ".".join(path.relative_to(REPOSITORY).with_suffix("").parts).removesuffix(".__init__")
        for path in MODULES
        if owner(path) in ("compiler", "driver", "shadow", "toolkit", "translate")
    ]
    code = f"import {', '.join(names)}; print('imported')"
    assert run(sys.executable, "-S", "-c", code, cwd=REPOSITORY).stdout == "imported\n"
