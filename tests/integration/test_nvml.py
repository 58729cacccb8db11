"""NVML on a mock of AMD SMI, and on machines without that library or without a GPU."""

from pathlib import Path

import pytest
from support import nvcc, run, write

SOURCES = Path(__file__).with_name("nvml")
NO_DRIVER = "too early: NVML_ERROR_UNINITIALIZED\nstart: NVML_ERROR_DRIVER_NOT_LOADED\n"
ANSWERS = """\
too early: NVML_ERROR_UNINITIALIZED
start: yes
count: 3
index: 1
name: AMD Instinct MI300X
uuid: {uuid}
by uuid: 1
pci: 00000000:C1:02.1 0000:C1:02.1 74a11002
by pci: 1
memory: 192 5 187
heat: 55
slowdown: 100
fan: NVML_ERROR_NOT_SUPPORTED
power: 400000
index: 2
name: AMD Radeon RX 7900 XTX
uuid: GPU-03ff744c-0000-1000-8000-000000000000
by uuid: 2
pci: 00000001:03:02.0 0001:03:02.0 744c1002
by pci: 2
memory: 24 5 19
heat: 50
slowdown: 95
fan: 40
power: 90000
load: 80 30
samples: 1 80
unversioned: NVML_ERROR_ARGUMENT_VERSION_MISMATCH
versioned: 187
heat: 55
limit: 700000
default: 725000
range: 0 750000
clock: 2000
memory's most: 1300
video: NVML_ERROR_NOT_SUPPORTED
capability: 8.6
is Ampere: 1
brand: 0
cuda: 12090
driver: 525.60.13
nvlink: NVML_ERROR_NOT_SUPPORTED
mig: NVML_ERROR_NOT_SUPPORTED
migs: 0
fields: 0 0 3
small buffer: NVML_ERROR_INSUFFICIENT_SIZE
no output: NVML_ERROR_INVALID_ARGUMENT
no handle: NVML_ERROR_INVALID_ARGUMENT
past the end: NVML_ERROR_INVALID_ARGUMENT
short address: 1
other address: NVML_ERROR_NOT_FOUND
no address: NVML_ERROR_INVALID_ARGUMENT
runtime's uuid: {by_runtime}
too late: NVML_ERROR_UNINITIALIZED
once too often: NVML_ERROR_UNINITIALIZED
again: 3
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    app = tmp_path_factory.mktemp("nvml") / "app"
    env = {"HIPBUILD_COMPUTE_CAPABILITY": "8.6", "HIPBUILD_CUDA_VERSION": "12.9"}
    nvcc(SOURCES / "queries.c", "-lnvidia-ml", "-o", app, env=env)
    return app


def with_mock(program, folder, *flags, **variables):
    run("gcc", "-shared", "-fPIC", *flags, SOURCES / "mock.c", "-o", folder / "libamd_smi.so")
    result = run(program, env={"LD_LIBRARY_PATH": folder, **variables})
    assert not result.stderr
    return result.stdout


@pytest.mark.rocm(7)
def test_answers(program, tmp_path):
    # The runtime's UUID for this GPU is the text 00112233aabbccdd.
    uuid = "GPU-30303131-3232-3333-6161-626263636464"
    assert with_mock(program, tmp_path) == ANSWERS.format(uuid=uuid, by_runtime=1)


@pytest.mark.rocm(7)
def test_answers_of_an_older_release(program, tmp_path):
    uuid = "GPU-c1ff744c-0000-1000-8000-000000000001"
    wanted = ANSWERS.format(uuid=uuid, by_runtime="NVML_ERROR_NOT_FOUND")
    assert with_mock(program, tmp_path, "-DOLD") == wanted


@pytest.mark.rocm(7)
def test_without_a_gpu(program, tmp_path):
    assert with_mock(program, tmp_path, NO_GPUS=1) == NO_DRIVER
    real = run(program)
    assert "hipbuild:" not in real.stderr
    assert real.stdout == NO_DRIVER or Path("/sys/module/amdgpu").exists()


@pytest.mark.core
def test_without_amd_smi_the_package_is_named_once(program, tmp_path):
    write(tmp_path, {"none.c": "void* dlopen(const char* name, int flags) { return 0; }"})
    run("gcc", "-shared", "-fPIC", "none.c", "-o", "none.so", cwd=tmp_path)
    result = run(program, env={"LD_PRELOAD": tmp_path / "none.so"})
    assert result.stdout == NO_DRIVER
    assert result.stderr.count("libamd-smi-dev") == 1
