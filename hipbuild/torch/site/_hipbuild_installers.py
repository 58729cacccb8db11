"""What changes in a pip, or a backend of uv's, that was started anywhere inside a build.

These can be of any version and run by any Python, so this imports nothing of hipbuild's.
"""

from __future__ import annotations

import os
import sys
from typing import Any

_RECORDS = "_HIPBUILD_BUILT"


def _keep_only_downloads(module: Any) -> None:
    """Turn off pip's cache of built wheels, and then let it have the rest of its cache."""
    if not hasattr(module, "WheelCache"):
        return
    initialise = module.WheelCache.__init__
    ban = os.environ.pop("PIP_NO_CACHE_DIR", "") if "_HIPBUILD_PIP_DOWNLOADS" in os.environ else ""

    def without_folder(self: Any, cache_dir: str, *others: Any, **named: Any) -> None:
        if ban:  # The options have been read by now, and a child may not get this hook.
            os.environ["PIP_NO_CACHE_DIR"] = ban
        initialise(self, "", *others, **named)

    module.WheelCache.__init__ = without_folder


def _attend_to_requirements(module: Any) -> None:
    """Note what is asked for. Constrain builds here: pip refuses its variable if not isolating."""
    get_requirements = module.RequirementCommand.get_requirements

    def constrained(self: Any, words: Any, options: Any, *others: Any, **named: Any) -> Any:
        is_for_build = "pip-build-env-" in (getattr(options, "prefix_path", None) or "")
        if is_for_build or "_PIP_IN_BUILD_IGNORE_CONSTRAINTS" in os.environ:
            ours = os.environ.get("_HIPBUILD_BUILD_CONSTRAINTS", "").split()
            for name in ("constraints", "build_constraints"):
                setattr(options, name, [*getattr(options, name, ()), *ours])
            return get_requirements(self, words, options, *others, **named)
        asked = get_requirements(self, words, options, *others, **named)
        if self.name == "install" and os.path.isdir(records := os.environ.get(_RECORDS, "")):
            names = (r.name for r in asked if r.name and not r.constraint and r.match_markers())
            with open(os.path.join(records, "asked-for"), "a") as file:
                print(*names, file=file)
        return asked

    module.RequirementCommand.get_requirements = constrained


def _record_wheels(module: Any) -> None:
    def recording(hook: Any, is_editable: bool) -> Any:
        def build(self: Any, wheel_directory: str, *others: Any, **named: Any) -> Any:
            name = hook(self, wheel_directory, *others, **named)
            _record(self.source_dir, os.path.join(wheel_directory, name), is_editable)
            return name

        return build

    caller = getattr(module, "BuildBackendHookCaller", None) or module.Pep517HookCaller
    caller.build_wheel = recording(caller.build_wheel, False)
    caller.build_editable = recording(caller.build_editable, True)


def watch_uv_backend() -> None:
    """uv is no Python program, but calls a backend with `python -c`, naming the wheel's folder."""
    command = getattr(sys, "orig_argv", [])
    if _RECORDS in os.environ and "-c" in command and "backend.build_" in command[-1]:
        import ast
        import atexit
        import glob
        import re

        if call := re.search(r'backend\.build_(wheel|editable)\(.*?(b?"/.*?")[,)]', command[-1]):
            source, is_editable = os.getcwd(), call[1] == "editable"
            folder = os.fsdecode(ast.literal_eval(call[2]))

            @atexit.register
            def record() -> None:
                for wheel in glob.glob(os.path.join(glob.escape(folder), "*.whl")):
                    _record(source, wheel, is_editable)


def _record(source: str, wheel: str, is_editable: bool) -> None:
    """Keep a wheel and its CUDA files for `hipbuild run` to judge, since both are soon deleted."""
    if not os.path.isdir(os.environ.get(_RECORDS, "")):
        return
    import shutil
    import tempfile
    import zipfile

    folder = tempfile.mkdtemp(prefix="built-", dir=os.environ[_RECORDS])
    with zipfile.ZipFile(shutil.copy(wheel, folder), "a") as archive:
        for top, subfolders, names in os.walk(source):
            if "pyvenv.cfg" in names or "conda-meta" in subfolders:
                subfolders.clear()
            subfolders[:] = [n for n in subfolders if n[0] != "." and n != "CMakeFiles"]
            for path in (os.path.join(top, name) for name in names):
                relative = os.path.relpath(path, source)
                if path.endswith(".cu") and os.path.isfile(path):
                    kept = os.path.join(folder, "source", relative)
                    os.makedirs(os.path.dirname(kept), exist_ok=True)
                    shutil.copyfile(path, kept)
                # An editable wheel only points at the libraries.
                elif is_editable and path.endswith(".so") and os.path.isfile(path):
                    archive.writestr(f"in-place/{relative}", _read(path))


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


PATCHES = {
    "pip._internal.cache": _keep_only_downloads,
    "pip._internal.cli.req_command": _attend_to_requirements,
    "pip._vendor.pyproject_hooks": _record_wheels,
    "pip._vendor.pep517.wrappers": _record_wheels,
    "pyproject_hooks": _record_wheels,
}
