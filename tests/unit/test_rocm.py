"""Finding ROCm and the targets."""

import os
import shutil
import tarfile

import pytest
from support import write

from hipbuild import HipBuildError, doctor
from hipbuild.rocm import backend, installation, targets
from hipbuild.settings import Settings

GPUS = [(100301, 128), (110003, 129)]
INIT = """
import pathlib, subprocess, sys
site = pathlib.Path(__file__).parent.parent
assert sys.argv[1:] == ["init"]
subprocess.run(["/bin/tar", "xf", "rocm_sdk_devel/_devel.tar"], cwd=site, check=True)
(site / "rocm_sdk_devel/_devel.tar").unlink()
"""


def fake_rocm(root, major=6):
    version = f"#define HIP_VERSION_MAJOR {major}\n#define HIP_VERSION_MINOR 4\n"
    files = {"bin/hipcc": "", "include/hip/hip_version.h": version, "lib/libamdhip64.so.6": ""}
    write(root, files)
    (root / "bin/hipcc").chmod(0o755)
    return root


@pytest.fixture
def bare(monkeypatch, tmp_path):
    """A machine with nothing installed."""
    for name in ("ROCM_PATH", "ROCM_HOME", "HIP_PATH", "CUDA_HOME", "CUDA_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "links"))
    monkeypatch.setattr(installation, "_OPT", tmp_path / "opt")
    return tmp_path


def test_order_of_discovery(bare, monkeypatch):
    def found():
        return installation.require(Settings()).root

    with pytest.raises(HipBuildError, match=r"ROCm was not found[\s\S]*HIPBUILD_ROCM_PATH"):
        found()
    fake_rocm(bare / "opt/rocm-6.9.0")
    assert fake_rocm(bare / "opt/rocm-6.10.0") == found()
    assert fake_rocm(bare / "opt/rocm") == found()
    (bare / "links").mkdir()
    (bare / "links/hipcc").symlink_to(fake_rocm(bare / "linked") / "bin/hipcc")
    assert found() == bare / "linked"
    wheel = fake_rocm(bare / "site/_rocm_sdk_core")
    monkeypatch.syspath_prepend(bare / "site")
    assert found() == wheel
    monkeypatch.setenv("HIP_PATH", str(bare / "stale"))
    assert found() == wheel
    monkeypatch.setenv("ROCM_PATH", str(fake_rocm(bare / "named", major=7)))
    assert installation.require(Settings()) == (bare / "named", (7, 4, 0), "ROCM_PATH")


def test_libraries_are_found_without_their_plain_names(bare):
    rocm = installation.require(Settings(rocm_path=str(fake_rocm(bare / "rocm"))))
    assert rocm.library("amdhip64") == bare / "rocm/lib/libamdhip64.so.6"
    assert rocm.run_paths() == [str(bare / "rocm/lib")]
    assert rocm.library("hipblas") is None


def test_a_wrong_rocm_path_is_never_passed_over(bare):
    fake_rocm(bare / "opt/rocm")
    with pytest.raises(HipBuildError, match="it has no bin/hipcc"):
        installation.find(Settings(rocm_path=str(bare)))


def test_gpus_are_read_from_the_kernel_driver(tmp_path):
    versions = [0, 90010, 90402, 90402, 110000]
    write(
        tmp_path, {f"{n}/properties": f"gfx_target_version {v}\n" for n, v in enumerate(versions)}
    )
    assert targets.present(tmp_path) == ("gfx90a", "gfx942", "gfx1100")


@pytest.fixture
def topology(tmp_path, monkeypatch):
    """Ten CPUs, whose nodes sort around the GPUs' as text, a gfx1031 and a gfx1103."""
    nodes = ["gfx_target_version 0\n"] * 10
    nodes += [f"gfx_target_version {v}\ndrm_render_minor {m}\n" for v, m in GPUS]
    write(tmp_path, {f"nodes/{n}/properties": text for n, text in enumerate(nodes)})
    monkeypatch.setattr(targets, "_TOPOLOGY", tmp_path / "nodes")
    monkeypatch.setattr(targets, "_RENDER_NODES", tmp_path / "dri")
    for name in [name for name in os.environ if name.startswith(targets.OVERRIDE)]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    ("overrides", "given", "expected"),
    [
        ({}, [128, 129], ("gfx1031", "gfx1103")),
        ({"": "9.0.10"}, [128, 129], ("gfx90a",)),
        ({"": "10.3.0", "_11": "11.0.0"}, [128, 129], ("gfx1030", "gfx1100")),
        ({"_0": "11.0.0", "_10": "10.3.0"}, [], ("gfx1030", "gfx1103")),
        ({"_10": "11.0.0"}, [129], ("gfx1100",)),
    ],
)
def test_the_runtimes_overrides(topology, tmp_path, monkeypatch, overrides, given, expected):
    write(tmp_path, {f"dri/renderD{minor}": "" for minor in given})
    for suffix, value in overrides.items():
        monkeypatch.setenv(targets.OVERRIDE + suffix, value)
    assert targets.resolve([]) == expected


@pytest.mark.parametrize("value", ["", "gfx1030", "10.3", "10.3.0 ", "64.0.0", "9.0.a"])
def test_an_override_that_the_runtime_refuses(topology, monkeypatch, value):
    monkeypatch.setenv(targets.OVERRIDE, value)
    with pytest.raises(HipBuildError, match="HSA_OVERRIDE_GFX_VERSION cannot be"):
        targets.resolve([])
    assert targets.resolve(["gfx942"]) == ("gfx942",)


def told(topic):
    return [
        f"{row.status}: {row.text} {row.fix}" for row in doctor.examine({}) if row.topic == topic
    ]


def test_the_doctor_explains_overrides(topology, bare, monkeypatch):
    monkeypatch.setenv(f"{targets.OVERRIDE}_10", "10.3.0")
    monkeypatch.setenv(f"{targets.OVERRIDE}_1", "11.0.0")
    _, applied, idle = told("GPUs")
    assert "_10 makes ROCm take gfx1031 for gfx1030" in applied
    assert "_1 applies to no GPU" in idle
    monkeypatch.setenv(targets.OVERRIDE, "11")
    assert told("GPUs")[0].startswith("error: HSA_OVERRIDE_GFX_VERSION cannot be '11'")


@pytest.fixture(params=["", "_linux_x86_64"])
def core(bare, request):
    """AMD's wheels as pip leaves them in an environment, without that of the libraries."""
    site, suffix = bare / "venv/lib/python3.12/site-packages", request.param
    devel = fake_rocm(bare / f"_rocm_sdk_devel{suffix}")
    (devel / "lib/libhipblas.so.3").symlink_to("../../_rocm_sdk_libraries/lib/libhipblas.so.3")
    write(site, {"rocm_sdk/__main__.py": INIT, "rocm_sdk_devel/__init__.py": ""})
    with tarfile.open(site / "rocm_sdk_devel/_devel.tar", "w") as archive:
        archive.add(devel, devel.name)
    return fake_rocm(site / f"_rocm_sdk_core{suffix}")


@pytest.mark.parametrize("clue", ["import", "PATH", "ROCM_PATH", "setting", "interrupted"])
def test_amds_wheels_are_unpacked_for_a_build(core, bare, monkeypatch, clue):
    devel, settings = core.with_name(core.name.replace("core", "devel")), Settings()
    if clue == "PATH":
        (write(bare, {"venv/bin/hipcc": ""}) / "venv/bin/hipcc").chmod(0o755)
        monkeypatch.setenv("PATH", str(bare / "venv/bin"))
    elif clue == "ROCM_PATH":
        monkeypatch.setenv(clue, str(devel))
    elif clue == "setting":
        settings = Settings(rocm_path=str(devel))
    else:
        monkeypatch.syspath_prepend(core.parent)
    if clue == "interrupted":
        fake_rocm(devel)
    assert installation.find(settings).root == core
    rocm = installation.require(settings)
    assert (rocm.root, rocm.library("hipblas")) == (devel, None)
    assert installation.find(settings).root == devel


def test_wheels_that_cannot_be_unpacked(core, monkeypatch):
    monkeypatch.syspath_prepend(core.parent)
    write(core.parent, {"rocm_sdk/__main__.py": "raise PermissionError('read-only')"})
    with pytest.raises(HipBuildError, match=r"`rocm-sdk init` could not unpack.*read-only"):
        installation.require(Settings())
    assert installation.require(Settings(rocm_path=str(core))).root == core


def test_the_doctor_describes_wheels_and_leaves_them_packed(core, monkeypatch):
    monkeypatch.syspath_prepend(core.parent)
    assert "is not unpacked yet" in told("libraries")[0]
    assert (core.parent / "rocm_sdk_devel/_devel.tar").exists()
    shutil.rmtree(core.parent / "rocm_sdk_devel")
    assert "install AMD's wheels rocm[libraries,devel]" in told("libraries")[0]


def test_native_means_the_gpus_present(monkeypatch):
    monkeypatch.setattr(targets, "present", lambda: ("gfx942",))
    assert targets.resolve([]) == ("gfx942",)
    assert targets.resolve(["gfx90a:xnack-", "native"]) == ("gfx90a:xnack-", "gfx942")


@pytest.mark.parametrize(
    ("requested", "message"),
    [
        ([], "no AMD GPU target is set"),
        (["native"], "no AMD GPU was found"),
        (["MI300X"], "Did you mean gfx942"),
        (["gxf1100"], "Did you mean gfx1100"),
        (["sm_80"], "sm_80 is not an AMD GPU target"),
        (["gfx942$(id)"], "is not an AMD GPU target"),
    ],
)
def test_bad_targets(monkeypatch, requested, message):
    monkeypatch.setattr(targets, "present", tuple)
    with pytest.raises(HipBuildError, match=message):
        targets.resolve(requested)


def test_backend(bare, monkeypatch):
    monkeypatch.setattr(targets, "present", tuple)
    for home in ("standin", "nvidia"):
        write(bare, {f"{home}/bin/nvcc": ""})
        (bare / home / "bin/nvcc").chmod(0o755)
    (bare / "standin" / backend.MANIFEST).touch()
    monkeypatch.setenv("PATH", f"{bare}/standin/bin:{bare}/nvidia/bin")
    assert backend.find_nvcc() == bare / "nvidia/bin/nvcc"
    assert backend.choose(Settings()) == "cuda"
    assert backend.choose(Settings(arch=("gfx942",))) == "rocm"
    monkeypatch.setattr(targets, "present", lambda: ("gfx942",))
    assert backend.choose(Settings()) == "rocm"
    assert backend.choose(Settings(backend="cuda")) == "cuda"
