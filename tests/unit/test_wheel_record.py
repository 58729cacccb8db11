"""The record in a wheel: its format, the local version, and which machines it fits."""

import base64
import csv
import hashlib
import json
import re
import zipfile
from pathlib import Path

import pytest
from packaging.utils import parse_wheel_filename
from projects import hollow_wheel
from support import REPOSITORY

from hipbuild import cli
from hipbuild.build import wheel_record
from hipbuild.build.wheel_record import WheelRecord
from hipbuild.codeobjects import Survey
from hipbuild.errors import HipBuildError
from hipbuild.pip import fit, wheels
from hipbuild.pip.fit import Machine, Torch
from hipbuild.rocm import targets
from hipbuild.rocm.installation import Installation
from hipbuild.settings import Settings

# Wheels with these bytes exist, so this is never edited. A new format gets a text of its own.
FORMAT_1 = b"""{"version": 1, "hipbuild": "0.1.0", "targets": ["gfx1100", "gfx90a:xnack-"],
"rocm": "7.2", "route": "port", "torch": "2.13.0+rocm7.2"}"""
WITH_TORCH = WheelRecord(["gfx1100", "gfx90a:xnack-"], "7.2", "port", "2.13.0+rocm7.2")
PLAIN = WheelRecord(["gfx942"], "7.2", "cuda", None)


def rocm(major):
    return Installation(Path("/rocm"), (major, 2, 5), "a test")


@pytest.mark.parametrize("data", [FORMAT_1, FORMAT_1.replace(b"{", b'{"new": [], ')])
def test_the_first_format_is_read(tmp_path, data):
    assert wheel_record.read(hollow_wheel(tmp_path, "p", record=data)) == WITH_TORCH


def test_what_is_written_is_what_is_documented():
    page = (REPOSITORY / "docs/stability.md").read_text()
    documented = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    assert json.loads(WITH_TORCH.encoded()) | {"hipbuild": documented["hipbuild"]} == documented


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (b"\xff{", "is not JSON"),
        (b"[]", "has no version"),
        ({"version": 2, "targets": 5}, "has format 2, and this hipbuild reads 1\n  Upgrade"),
        ({"targets": "gfx942"}, "field targets"),
        ({"rocm": None}, "field rocm"),
        ({"torch": "2.1\033[2J"}, "field torch"),
    ],
)
def test_a_record_that_cannot_be_read_is_explained(tmp_path, record, message):
    with pytest.raises(HipBuildError, match=f"(?s)^p-1.0-py3-none-any.whl: error: .*{message}"):
        wheel_record.read(hollow_wheel(tmp_path, "p", record=record))


def test_inspect(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    wheel = str(hollow_wheel(tmp_path, "p", record=FORMAT_1))
    cli.main(["inspect", wheel])
    shown = "targets: gfx1100, gfx90a:xnack- ROCm: 7.2 route: port torch: 2.13.0+rocm7.2"
    assert " ".join(capsys.readouterr().out.split()).startswith(shown)
    cli.main(["inspect", "--json", wheel])
    assert json.loads(capsys.readouterr().out)["wheel"] == WITH_TORCH._asdict()
    cli.main(["inspect", str(hollow_wheel(tmp_path, "p", record=b""))])
    out, err = capsys.readouterr()
    assert "holds no AMD GPU code" in out and "warning: the hipbuild.json" in err


def test_only_facts_are_recorded(monkeypatch):
    monkeypatch.setattr(wheel_record.metadata, "version", lambda _: "2.13.0")

    def describe(survey, *routes, **options):
        return wheel_record.describe([survey], rocm(7), [["route", *routes]], **options)

    plain, linked = Survey({}, ["gfx942"], []), Survey({}, [], ["hipMalloc"], ["libc10_hip.so"])
    assert describe(Survey({}, [], [], ["libc10.so"]), "port") is None
    assert describe(plain, "back") == PLAIN
    assert describe(linked, "cuda", "port") == WheelRecord([], "7.2", "port", "2.13.0")
    assert describe(linked, sees_torch=False) == WheelRecord([], "7.2", None, None)


@pytest.mark.parametrize(
    ("old", "record", "new"),
    [
        ("1.0", PLAIN, "1.0+rocm7.2.gfx942"),
        ("1!2.0rc1+abc", PLAIN, "1!2.0rc1+abc.rocm7.2.gfx942"),
        ("1.0", WITH_TORCH, "1.0+rocm7.2.gfx1100.gfx90a.xnackoff.torch2.13"),
        ("1.0", PLAIN._replace(targets=["gfx11-generic"]), "1.0+rocm7.2.gfx11.generic"),
    ],
)
def test_a_local_version_is_the_same_everywhere(tmp_path, old, record, new):
    script = f"my_p-{old}.data/scripts/tool"
    wheel = tmp_path / f"my_p-{old}-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(member := zipfile.ZipInfo(script), "")
        member.external_attr = 0o100755 << 16
        info = f"my_p-{old}.dist-info"
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nVersion: {old}\n\nVersion: 0")
        archive.writestr(f"{info}/RECORD", f"{script},,\n{info}/METADATA,,\n{info}/RECORD,,\n")
    wheel = wheels.finish(wheel, None, None, record, record.local_version())
    assert wheel.name == f"my_p-{new}-1-py3-none-any.whl"
    assert str(parse_wheel_filename(wheel.name)[1]) == new
    assert wheel_record.read(wheel) == record
    with zipfile.ZipFile(wheel) as archive:
        info = f"my_p-{new}.dist-info"
        assert archive.getinfo(f"my_p-{new}.data/scripts/tool").external_attr >> 16 == 0o100755
        assert archive.read(f"{info}/METADATA").endswith(
            f"1\nVersion: {new}\n\nVersion: 0".encode()
        )
        rows = list(csv.reader(archive.read(f"{info}/RECORD").decode().splitlines()))
        assert sorted(row[0] for row in rows) == sorted(archive.namelist())
        for name in (f"{info}/METADATA", f"{info}/hipbuild.json"):
            data = archive.read(name)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            assert [name, f"sha256={digest}", str(len(data))] in rows


@pytest.mark.parametrize(
    ("target", "fitting", "others"),
    [
        ("gfx942", "gfx942 gfx942:xnack+", "gfx950 gfx90a"),
        ("gfx90a:sramecc+:xnack-", "gfx90a gfx90a:xnack-", "gfx90a:xnack+ gfx90a:sramecc-"),
        ("gfx9-generic", "gfx900 gfx906 gfx90c", "gfx908 gfx90a gfx942 gfx1030"),
        ("gfx9-4-generic:xnack+", "gfx942 gfx950", "gfx90a gfx942:xnack-"),
        ("gfx10-3-generic", "gfx1030 gfx1036 gfx10-3-generic", "gfx1010 gfx1100"),
        ("gfx11-generic", "gfx1100 gfx1151", "gfx1030 gfx1200"),
    ],
)
def test_which_gpus_a_target_runs_on(target, fitting, others):
    assert [g for g in f"{fitting} {others}".split() if fit.runs_on(target, g)] == fitting.split()


@pytest.mark.parametrize(
    ("record", "machine", "fault"),
    [
        (WITH_TORCH, Machine(), ""),
        (PLAIN, Machine(["gfx1036", "gfx942"], True, rocm(7), Torch("1.0", "")), ""),
        (PLAIN._replace(targets=[]), Machine(["gfx1100"]), ""),
        (PLAIN, Machine(["gfx1100"], True), "but this machine has gfx1100 (RX 7900)"),
        (PLAIN, Machine(rocm=rocm(6)), "for ROCm 7.2, but /rocm has ROCm 6.2"),
        (WITH_TORCH, Machine(rocm=rocm(6), torch=Torch("2.13.1", "7.0")), ""),
        (WITH_TORCH, Machine(torch=Torch("2.1.0", "7.2")), "not for the installed torch 2.1.0"),
        (WITH_TORCH, Machine(torch=Torch("2.13.0", "")), "needs torch for ROCm"),
        (WITH_TORCH, Machine(torch=Torch("2.13.0", "6.4")), "torch 2.13.0 is for ROCm 6.4"),
    ],
)
def test_which_machines_a_wheel_fits(record, machine, fault):
    assert [fault in found for found in fit.faults(record, machine)] == [True] * bool(fault)


def test_the_gpus_present_come_before_the_setting(tmp_path, monkeypatch):
    monkeypatch.setattr(targets, "_TOPOLOGY", tmp_path)
    named = Settings(arch=("gfx942", "native"))
    assert (fit.machine(Settings(), None).gpus, fit.machine(named, None).gpus) == ((), ("gfx942",))
    (tmp_path / "1").mkdir()
    (tmp_path / "1/properties").write_text("gfx_target_version 100301\n")
    monkeypatch.setenv("HSA_OVERRIDE_GFX_VERSION", "10.3.0")
    monkeypatch.setenv("HSA_XNACK", "0")
    assert fit.machine(named, None).gpus == ["gfx1030:xnack-"]


def test_the_installed_torch_is_read_and_a_missing_one_is_a_warning(tmp_path, monkeypatch, capsys):
    files = {"torch/version.py": "cuda = '12.8'\nhip: Optional[str] = None\n"}
    zipfile.ZipFile(hollow_wheel(tmp_path, "torch", "2.9.0", files=files)).extractall(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert fit.installed_torch() == Torch("2.9.0", "")
    fit.check(hollow_wheel(tmp_path, "p", record=FORMAT_1), Machine())
    assert "needs torch 2.13 for ROCm 7.2, and no torch is installed" in capsys.readouterr().err
