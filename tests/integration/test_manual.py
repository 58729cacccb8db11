"""The manual's examples, run as they are written."""

import os
import re
import sys
import zipfile

import pytest
from support import ARCH, REPOSITORY, device_code, hipbuild, run, simulate, write

FILES = {
    "kernel.cu": """
        __global__ void square(int* p) { *p *= *p; }
        int squared(int value) {
          int* device;
          cudaMalloc(&device, sizeof value);
          cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
          square<<<1, 1>>>(device);
          cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
          return value;
        }""",
    "module.cpp": """
        #include <Python.h>
        int squared(int);
        static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "saxpy", nullptr, 0};
        PyMODINIT_FUNC PyInit_saxpy() {
          PyObject* module = PyModule_Create(&definition);
          PyModule_AddIntConstant(module, "answer", squared(7));
          return module;
        }""",
}


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (REPOSITORY / page).read_text(), re.DOTALL)
    assert found
    return found


def shell(script, folder, **env):
    path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    return run("sh", "-ec", script, cwd=folder, env={"PATH": path, **env}).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/setuptools.md"])
def test_setup_py(page, tmp_path):
    (pyproject,) = examples("docs/setuptools.md", "toml")
    write(tmp_path, {**FILES, "setup.py": examples(page, "python")[0], "pyproject.toml": pyproject})
    shell("python setup.py build_ext --inplace", tmp_path)
    code = "import saxpy; print(saxpy.answer)"
    assert simulate(ARCH, sys.executable, "-c", code, cwd=tmp_path) == "49\n"


def test_cmake(tmp_path):
    write(tmp_path, {**FILES, "CMakeLists.txt": examples("README.md", "cmake")[0]})
    shell("cmake -B build && cmake --build build", tmp_path)
    assert list(device_code(tmp_path / "build/libsaxpy.so")) == [ARCH]


@pytest.mark.core
def test_tutorial(tmp_path):
    """Steps 4 to 6. Those before them need root or the network."""
    *_, target, install, simulated = examples("docs/tutorial.md", "sh")
    for name in ("sample_extension", "tests"):
        (tmp_path / name).symlink_to(REPOSITORY / name)
    site = tmp_path / "site"
    output = shell(
        target.replace("gfx942", ARCH) + install + simulated,
        tmp_path,
        PIP_TARGET=site,
        PIP_NO_DEPS="1",
        PIP_NO_BUILD_ISOLATION="0",
        PYTHONPATH=f"{site}:{REPOSITORY}",
    )
    assert "Ready to build." in output
    assert re.search(rf"gpu_ufuncs.*: {ARCH}, \d+ kernels", output)
    assert output.count("matches NumPy") == 6


def test_installing(tmp_path):
    with_pip, with_run, _ = examples("docs/installing.md", "sh")
    assert f"libkernel.so: {ARCH}, 1 kernel" in shell(with_run, write(tmp_path, FILES))
    write(tmp_path / "project", {**FILES, "setup.py": examples("README.md", "python")[0]})
    # pip reads the second variable the wrong way round.
    shell(with_pip, tmp_path, PIP_TARGET=tmp_path / "site", PIP_NO_BUILD_ISOLATION="0")
    assert list(tmp_path.glob("site/saxpy*.so"))
    assert ": gfx1100, 1 kernel" in shell("hipbuild inspect wheels/*.whl", tmp_path)


def test_migrating(tmp_path):
    (commands,) = examples("docs/migrating.md", "sh")
    assert "+          hipMalloc(" in shell(commands, write(tmp_path, FILES))
    assert "hipMalloc(" in (tmp_path / "converted/kernel.cu").read_text()
    run(sys.executable, "-c", *examples("docs/migrating.md", "python"))


@pytest.mark.slow
@pytest.mark.parametrize("sample", ["sample_extension", "sample_extension/torch_ops"])
def test_a_portable_wheel(sample, tmp_path):
    (recipe,) = examples("docs/wheels.md", "sh")
    (tmp_path / "project").symlink_to(REPOSITORY / sample)
    shown = shell(recipe, tmp_path, PIP_NO_BUILD_ISOLATION="0")
    assert "targets: gfx1100, gfx942\n" in shown
    assert ("torch:   not used" in shown) == (sample == "sample_extension")
    (wheel,) = tmp_path.glob("portable/*+rocm*manylinux*.whl")
    assert [name for name in zipfile.ZipFile(wheel).namelist() if ".libs/lib" in name] == []
    hipbuild("pip", "install", "--no-deps", "-t", tmp_path / "site", wheel)
    if sample == "sample_extension":
        program, expected = [REPOSITORY / sample / "demo.py"], "matches NumPy"
    else:
        code = "import torch, torch_ops; x = torch.ones(1, device='cuda')"
        program, expected = ["-c", f"{code}; print(torch_ops.axpy(x, x, 2).item())"], "3.0"
    assert expected in simulate(
        ARCH, sys.executable, *program, env={"PYTHONPATH": tmp_path / "site"}
    )
