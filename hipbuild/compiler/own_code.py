"""A digest of the part of hipbuild that can change an object without showing in its command.

That is the part which works after the command and the translations are settled.
"""

from __future__ import annotations

from pathlib import Path

from hipbuild import files
from hipbuild.cache import Cache

_PACKAGE = Path(__file__).parent.parent
_PARTS = (
    *("ir/**/*.py", "components/*/component.py"),
    *(f"compiler/{name}.py" for name in ("attempts", "device_code", "kept", "objects")),
    *(f"compiler/{name}.py" for name in ("modules", "openmp", "passes", "repairs", "twins")),
    *(f"translate/{name}.py" for name in ("declarations", "lexer", "pragmas", "rules")),
    *("compiler/pch/abridged.py", "translate/repairs/*.py"),
    *(f"shadow/{name}.py" for name in ("closure", "overlay", "search")),
    *("record/facts.py", "record/observer.*", "rocm/targets.py"),
    "toolkit/include/hipbuild/openmp/runtime/*",
)
_MESSAGES = ("HipBuildError", "ToolFailed", "diagnostic", "say")
_known: dict[str, str] = {}


def digest(cache: Cache, version: str) -> str:
    """`version` stands for every byte of hipbuild."""
    if version not in _known:
        if not (value := cache.load("compilers", version)):
            paths = sorted(path for part in _PARTS for path in _PACKAGE.glob(part))
            cache.save("compilers", version, value := files.digest(*map(_meaning, paths)))
        _known[version] = value
    return _known[version]


def _meaning(path: Path) -> bytes:
    """Return a file without its comments, docstrings and messages."""
    import ast

    def outline(node: object) -> object:
        """Unlike `ast.dump`, this gives the same with every version of Python."""
        match node:
            case ast.Expr(value=ast.Constant(value=str())):
                return None
            case ast.Call(func=ast.Name(id=name)) if name in _MESSAGES:
                return name
            case ast.AST():
                fields = (outline(value) for _, value in ast.iter_fields(node))
                return type(node).__name__, [f for f in fields if f is not None and f != []]
            case list():
                return [item for item in map(outline, node) if item is not None]
        return node

    text = path.read_bytes()
    return ascii(outline(ast.parse(text))).encode() if path.suffix == ".py" else text
