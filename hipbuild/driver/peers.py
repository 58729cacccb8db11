"""The route of a CMake build, which compiles one file at a time and must still choose only once.

CMake lists every command in compile_commands.json. The choice that is made from all of them is kept
in the build tree, with the state of the files that it was made from.
"""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path

from hipbuild import cache, files
from hipbuild.compiler import routes
from hipbuild.compiler.plan import Plan, make_plan
from hipbuild.errors import HipBuildError
from hipbuild.nvcc.parse import parse
from hipbuild.nvcc.request import LANGUAGES, macro_name
from hipbuild.toolkit import build_trees
from hipbuild.toolkit.standin import Toolkit
from hipbuild.translate import vendor

_COMMANDS = "compile_commands.json"
_RECORD, _MARK = "CMakeFiles/hipbuild-route.record", "CMakeFiles/hipbuild-route"


def settle(plans: Sequence[Plan], output: str) -> tuple[list[Plan], list[str]]:
    """Return the files with their route, and the file that changes when that does, if any."""
    is_open = any(plan.request.route == "port" and not plan.is_settled for plan in plans)
    tree = build_trees.enclosing() if is_open and "CMakeFiles/" in output else None
    if not tree or build_trees.TRY_COMPILE in output or not (tree / _COMMANDS).is_file():
        return routes.settle(plans), []
    toolkit = plans[0].toolkit
    own = {os.path.abspath(path) for plan in plans for path in plan.closure.files}
    with files.locked(tree / f"{_RECORD}.lock"):
        identity, stamps, chosen = cache.read_record(tree / _RECORD) or ("", {}, ())
        is_current = identity == toolkit.digest and own <= stamps.keys()
        if not is_current or any(files.stamp(path) != stamp for path, stamp in stamps.items()):
            stamps = {path: files.stamp(path) for path in (str(tree / _COMMANDS), *own)}
            chosen = tuple(routes.choose([*plans, *_listed(toolkit, tree, stamps)]))
            cache.write_record(tree / _RECORD, (toolkit.digest, stamps, chosen))
            build_trees.set_mark(tree / _MARK, " ".join(chosen[:2]))
            routes.announce(routes.Choice(*chosen))
    return [routes.Choice(*chosen).applied_to(plan) for plan in plans], [str(tree / _MARK)]


def _listed(toolkit: Toolkit, tree: Path, stamps: dict[str, list[int]]) -> list[Plan]:
    """Return the files of the build that hipbuild has a say in, and note what they read."""
    store, found, roots = toolkit.store(), [], (toolkit.root, toolkit.called)
    for entry in json.loads((tree / _COMMANDS).read_bytes()):
        compiler, *options = shlex.split(entry["command"])
        is_cuda = os.path.basename(compiler) == "nvcc"
        if not is_cuda:
            if LANGUAGES.get(os.path.splitext(entry["file"])[1]) != "c++":
                continue
            macros = (macro_name(word) for word in options if word.startswith("-D"))
            # After a change of settings, host files still name the toolkit that CMake first found.
            names_toolkit = any(f"{root}/include" in entry["command"] for root in roots)
            if not names_toolkit and not any(map(vendor.is_switch, macros)):
                continue
            options = list(dropwhile(lambda word: not word.startswith("-"), options))
            options = ["-x", "c++", *options[-2:], "-ccbin", compiler, "--", *options[:-4]]
        # A file that the build has yet to generate is added when its own turn comes.
        with suppress(HipBuildError, FileNotFoundError), files.inside(entry["directory"]):
            request = parse(options)
            for plan in [make_plan(toolkit, request, source, store) for source in request.sources]:
                stamps.update({os.path.abspath(p): files.stamp(p) for p in plan.closure.files})
                found.append(plan)
    return found
