"""Small Python projects for the tests of installers, with a backend that starts at once."""

import json
import tarfile
import zipfile
from textwrap import dedent, indent

from support import ARCH, ROCM_MAJOR, hipbuild, run, write

PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """\
import os, shutil, subprocess, zipfile
from pathlib import Path

INFO = "{name}-{version}.dist-info"
ABOUT = {about!r}

def sh(command):
    return subprocess.check_output(command, shell=True, text=True)

def prepare_metadata_for_build_wheel(folder, config_settings=None):
    Path(folder, INFO).mkdir()
    Path(folder, INFO, "METADATA").write_text(ABOUT)
    return INFO

def build_wheel(folder, config_settings=None, metadata_directory=None):
    out = {{}}
{code}
    out[INFO + "/METADATA"] = ABOUT
    out[INFO + "/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    out[INFO + "/RECORD"] = "".join(name + ",,\\n" for name in [*out, INFO + "/RECORD"])
    name = "{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for member, data in out.items():
            wheel.writestr(member, data.read_bytes() if isinstance(data, Path) else data)
    return name

build_editable = build_wheel
"""
RECORD = {"version": 1, "targets": [ARCH], "rocm": f"{ROCM_MAJOR}.0", "route": "cuda"}
#: Keeps pip and uv from this machine's own indexes and constraints.
OFFLINE = {
    "PIP_CONFIG_FILE": "/dev/null",
    "PIP_FIND_LINKS": None,
    "PIP_NO_INDEX": "1",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "UV_NO_CONFIG": "1",
    "no_proxy": "127.0.0.1",
}


def metadata(name, version="1.0", more=""):
    return f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{more}"


def project(folder, code="", files=None, *, name=None, version="1.0", more=""):
    """Write a project whose build runs `code`, which puts the wheel's files in the dict `out`."""
    name = name or folder.name
    about, code = metadata(name, version, more), indent(dedent(code), "    ")
    backend = BACKEND.format(name=name, version=version, about=about, code=code)
    return write(folder, {"pyproject.toml": PYPROJECT, "backend.py": backend, **(files or {})})


def sdist(index, source, version="1.0"):
    index.mkdir(parents=True, exist_ok=True)
    path = index / f"{source.name}-{version}.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        archive.add(source, f"{source.name}-{version}")
    return path


def hollow_wheel(folder, name, version="1.0", *, more="", files=None, record=None):
    """`record` is the content of hipbuild's own file, as bytes or as changes to a usual one."""
    info = f"{name}-{version}.dist-info"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for member, data in (files or {}).items():
            wheel.writestr(member, data)
        if record is not None:
            data = record if isinstance(record, bytes) else json.dumps(RECORD | record)
            wheel.writestr(f"{info}/hipbuild.json", data)
        wheel.writestr(f"{name}.py", "answer = 'from the published wheel'")
        wheel.writestr(f"{info}/METADATA", metadata(name, version, more))
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{info}/RECORD", f"{name}.py,,\n")
    return path


def install(top, *arguments, env=None, **options):
    """Run `hipbuild pip install` in a folder, into its `site`."""
    command = ["pip", "install", "--target", top / "site", *arguments]
    return hipbuild(*command, cwd=top, env={**OFFLINE, **(env or {})}, **options)


def installed(site):
    return sorted(path.name.removesuffix(".dist-info") for path in site.glob("*.dist-info"))


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    # Otherwise a commit leaves a process behind, which writes while a test lists the repository.
    quiet = ["-c", "maintenance.auto=false", "-c", "gc.auto=0"]
    run("git", *identity, *quiet, "-c", "protocol.file.allow=always", *arguments, cwd=folder)


def release(folder, tag):
    for command in (["init"], ["add", "."], ["commit", "-m", "first"], ["tag", tag]):
        git(folder, *command)
