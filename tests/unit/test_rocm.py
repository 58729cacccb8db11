"""Finding ROCm and the targets."""

import pytest
from support import write

from hipbuild import HipBuildError
from hipbuild.rocm import backend, installation, targets
from hipbuild.settings import Settings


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
