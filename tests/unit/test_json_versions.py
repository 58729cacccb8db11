"""Each JSON format has a version, and the fields that the manual gives for that version."""

import json
import re

from support import REPOSITORY, hipbuild, write

from hipbuild import cli, codeobjects


def example(page):
    text = (REPOSITORY / "docs" / page).read_text()
    (found,) = re.findall(r"```json\n(.*?)```", text, re.DOTALL)
    return json.loads(found)


def shape(value):
    """Return the names and types in a document, taking a list's first item for all."""
    if isinstance(value, dict):
        return {name: shape(item) for name, item in value.items()}
    return [shape(item) for item in value[:1]] if isinstance(value, list) else type(value)


def test_check(tmp_path):
    write(tmp_path, {"a.cpp": 'void* driver = dlopen("libcuda.so.1", RTLD_NOW);'})
    report = json.loads(hipbuild("check", tmp_path, "--format=json", check=False).stdout)
    documented = example("check.md")
    assert report["version"] == documented["version"] == 1
    assert shape(report) == shape(documented)


def test_sarif_keeps_its_own_version(tmp_path):
    write(tmp_path, {"a.cu": "int a;"})
    assert json.loads(hipbuild("check", tmp_path, "--format=sarif").stdout)["version"] == "2.1.0"


def test_inspect(monkeypatch, capsys):
    kernel = codeobjects.Kernel("_Z6squarePi", 64, 2, 10, 0, 0, 0, 0)
    survey = codeobjects.Survey({"k.so": {"gfx942": [kernel]}}, ["gfx942"], [])
    monkeypatch.setattr(codeobjects, "survey", lambda _: survey)
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    assert cli.main(["inspect", "--json", "k.so"]) == 0
    report, documented = json.loads(capsys.readouterr().out), example("installing.md")
    assert report["version"] == documented["version"] == 1
    assert shape(report) == shape(documented)


def test_inspect_of_a_file_without_gpu_code():
    result = hipbuild("inspect", "--json", "/bin/sh", check=False)
    assert result.returncode == 1
    assert json.loads(result.stdout) == {"version": 1, "targets": [], "kernels": [], "calls": []}
