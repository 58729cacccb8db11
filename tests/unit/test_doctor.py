"""`hipbuild doctor` on made-up machines."""

import os
import sys

import pytest
from support import write

from hipbuild import cli, doctor
from hipbuild.rocm import backend, installation, targets

VERSION = "#define HIP_VERSION_MAJOR 7\n#define HIP_VERSION_MINOR 2\n"


@pytest.fixture
def rocm(tmp_path, monkeypatch):
    """A ROCm 7.2 that has hipBLAS, half of hipFFT, and a hipcc that fails."""
    names = ["include/hipblas/hipblas.h", "lib/libhipblas.so", "lib/libhipfft.so"]
    files = {"bin/hipcc": "#!/bin/sh\necho error: broken\n", "include/hip/hip_version.h": VERSION}
    root = write(tmp_path / "rocm", dict.fromkeys(names, "") | files)
    (root / "bin/hipcc").chmod(0o755)
    monkeypatch.setenv("ROCM_PATH", str(root))
    return root


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HIPBUILD_ARCH", "ROCM_PATH", "ROCM_HOME", "HIP_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    monkeypatch.setattr(targets, "present", lambda: ())
    monkeypatch.setattr(backend, "find_nvcc", lambda: None)
    monkeypatch.setattr(doctor, "_DRIVER", tmp_path / "kfd")
    monkeypatch.delitem(sys.modules, "torch", raising=False)


def about(topic, **given):
    rows = (row for row in doctor.examine(given) if row.topic == topic)
    return "\n".join(f"{row.status}: {row.text} | {row.fix}" for row in rows)


def test_no_rocm_and_no_target_each_get_a_fix(monkeypatch, capsys):
    monkeypatch.setattr(installation, "_candidates", lambda: iter(()))
    assert cli.main(["doctor"]) == 1
    output = capsys.readouterr().out
    assert "apt install hipcc" in output
    assert "HIPBUILD_ARCH=gfx942" in output
    assert output.endswith("2 errors to fix.\n")
    assert "\033" not in output


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        *((version, "ok: ") for version in ("6.4", "7.0", "7.2")),
        *(
            (version, "outside the tested range")
            for version in ("5.7", "6.3", "7.3", "7.10", "8.0")
        ),
        ("5.2", "Plain kernels build"),
    ],
)
def test_one_row_says_how_far_a_rocm_is_tested(rocm, version, expected):
    header = "#define HIP_VERSION_MAJOR {}\n#define HIP_VERSION_MINOR {}\n"
    write(rocm, {"include/hip/hip_version.h": header.format(*version.split("."))})
    said = about("ROCm")
    assert expected in said and said.count(" | ") == 1
    assert said.startswith("warning") == ("ROCm 6.4 to 7.2" in said) == (expected != "ok: ")


def test_rocm_its_libraries_and_a_broken_compiler(rocm):
    assert about("ROCm") == f"ok: ROCm 7.2 in {rocm} (found by ROCM_PATH) | "
    libraries = about("libraries")
    assert libraries.startswith("ok: hipBLAS | \n") and "note: hipFFT is missing" in libraries
    assert "install hipfft-dev" in libraries
    assert about("test kernel").startswith(f"error: {rocm}/bin/hipcc cannot compile")


def test_a_variable_that_leads_elsewhere(rocm, monkeypatch):
    monkeypatch.setenv("HIP_PATH", "/nowhere")
    assert "warning: HIP_PATH is /nowhere, which is not the ROCm in use" in about("ROCm")


def test_where_each_setting_came_from(rocm, tmp_path, monkeypatch):
    write(tmp_path, {"pyproject.toml": "[tool.hipbuild]\npch = false"})
    monkeypatch.setenv("GPU_TARGETS", "gfx942,gfx1100")
    text = about("settings", warp="native")
    assert "arch = gfx942;gfx1100 (from GPU_TARGETS)" in text
    assert "warp = native (from the argument warp)" in text
    assert f"pch = False (from pch in {tmp_path}/pyproject.toml)" in text
    assert "at their defaults: backend, rocm-path, route, thrust, cuda-version" in text


def test_mistakes_in_settings(rocm, monkeypatch):
    assert "Did you mean native?" in about("settings", warp="nativ")
    assert "Did you mean gfx942?" in about("targets", arch="MI300X")
    assert about("ROCm", rocm_path="/nowhere").startswith("error: rocm-path is /nowhere")
    assert about("launcher", launcher="no-such-cache --fast").startswith("error: no-such-cache was")
    monkeypatch.setenv("PATH", os.devnull)
    assert about("C++").startswith("error: g++ was not found")


def test_gpus(rocm, tmp_path, monkeypatch):
    monkeypatch.setattr(targets, "present", lambda: ("gfx1100",))
    assert "groups render and video" in about("GPUs")
    (tmp_path / "kfd").touch()
    assert about("GPUs") == "ok: gfx1100 (RX 7900) | "
    assert about("targets") == "ok: gfx1100 (RX 7900), from the GPUs present | "
    assert "HIPBUILD_ARCH='gfx942;gfx1100'" in about("targets", arch="gfx942")


@pytest.mark.parametrize(
    ("cuda", "hip", "expected"),
    [
        (None, "7.2.5", "ok: 2.9.0, for ROCm 7.2 |"),
        (None, "7.0.1", "warning: 2.9.0, for ROCm 7.0, but the compiler is from ROCm 7.2"),
        (None, "6.4.4-abc", "error: 2.9.0, for ROCm 6.4, but the compiler is from ROCm 7.2"),
        ("12.8", None, "warning: 2.9.0, for CUDA 12.8"),
        (None, None, "warning: 2.9.0, for the CPU only"),
    ],
)
def test_torch_is_described_without_importing_it(rocm, tmp_path, monkeypatch, cuda, hip, expected):
    version = f"__version__ = '2.9.0'\ncuda: Optional[str] = {cuda!r}\nhip: Optional[str] = {hip!r}"
    write(
        tmp_path, {"site/torch/__init__.py": "raise SystemExit", "site/torch/version.py": version}
    )
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert about("PyTorch").startswith(expected)
    assert "torch" not in sys.modules


def test_the_cuda_backend_needs_no_rocm(monkeypatch):
    assert about("backend", backend="cuda").startswith("error: the backend is cuda, but")
    monkeypatch.setattr(backend, "find_nvcc", lambda: "/cuda/bin/nvcc")
    assert {row.status for row in doctor.examine({"backend": "cuda"})} == {"ok"}
