"""Which build folders a command works in."""

import json
import os
import shlex
import sys

import pytest
from support import write

from hipbuild.toolkit import commands

BASE = {"name": "base", "binaryDir": "${sourceDir}/out/${presetName}$env{END}"}
PRESETS = {
    "include": ["more/base.json"],
    "configurePresets": [{"name": "amd", "inherits": "base", "environment": {"END": "-x"}}],
    "buildPresets": [{"name": "b", "configurePreset": "amd"}, {"name": "c", "inherits": ["b"]}],
    "workflowPresets": [{"name": "w", "steps": [{"type": "configure", "name": "amd"}]}],
}
FILES = {
    "CMakePresets.json": json.dumps(PRESETS),
    "more/base.json": json.dumps({"configurePresets": [BASE]}),
    "tree/CMakeCache.txt": "",
    "p/pyproject.toml": '[tool.scikit-build]\nbuild-dir = "build/{wheel_tag}"',
    "p/build/mine/.skbuild-info.json": json.dumps({"python_executable": sys.executable}),
    "p/build/other/.skbuild-info.json": json.dumps({"python_executable": "/other/python"}),
    "p/given/.skbuild-info.json": json.dumps({"python_executable": sys.executable}),
}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cmake -B new", "new"),
        ("cmake -S tree -Bnew -D A=tree -G Ninja", "new"),
        ("cmake -DA=B tree", "tree"),
        ("cmake more", "."),
        ("/usr/bin/cmake --build new --target tree -- -C tree", "new"),
        ("cmake --preset amd", "out/amd-x"),
        ("cmake --preset=amd -B new", "new"),
        ("cmake --build --preset c -j 2", "out/amd-x"),
        ("cmake --workflow --preset w", "out/amd-x"),
        ("cmake --build --preset unknown", None),
        ("cmake --install tree", None),
        ("cmake -E copy_directory tree new", None),
        ("cmake -N -L tree", None),
        ("make tree -j4", "."),
        ("make -sC a -Cb --directory=c", "a/b/c"),
        ("make -n -C tree", None),
        ("make -f other.mk", None),
        ("ninja -j 2 -C tree app", "tree"),
        ("ninja -C tree -t targets", None),
        ("ls tree", None),
        ("python -m pip install -e p[test]", "p/build/mine"),
        ("uv pip install ./p -Cbuild-dir=given", "p/given"),
        ("pip install numpy", None),
    ],
)
def test_folders(tmp_path, monkeypatch, command, expected):
    monkeypatch.chdir(write(tmp_path, FILES))
    found = [os.path.relpath(folder) for folder in commands.folders(shlex.split(command))]
    assert found == ([expected] if expected else [])
