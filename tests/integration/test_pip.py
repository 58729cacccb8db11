"""`hipbuild pip`, with packages in a local index."""

import json
import shutil
import sys
import sysconfig
import venv

import pytest
from projects import hollow_wheel
from support import (
    ARCH,
    ARCHS,
    ROCM_MAJOR,
    TESTS,
    compiled,
    hipbuild,
    run,
    simulate,
    snapshot,
    write,
)

SHOW = "import companion, handwritten; print(handwritten.answer, handwritten.origin)"
HANDWRITTEN = TESTS / "packages/handwritten"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """pip's options for an index with the package's sdist and wheel, and its dependency's wheel."""
    folder = tmp_path_factory.mktemp("index")
    project = shutil.copytree(HANDWRITTEN, tmp_path_factory.mktemp("source") / "project")
    run(sys.executable, "setup.py", "sdist", "-d", folder, cwd=project, env={"CPU_ONLY": "1"})
    hollow_wheel(folder, "handwritten")
    hollow_wheel(folder, "companion")
    return ["--no-index", "--find-links", folder, "--no-build-isolation"]


@pytest.fixture
def python(tmp_path):
    """The interpreter of an empty environment that can also import what this one can."""
    venv.create(tmp_path / "env", symlinks=True)
    site = next((tmp_path / "env").glob("lib/*/site-packages"))
    write(site, {"outer.pth": f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"})
    return tmp_path / "env/bin/python"


@pytest.mark.core
def test_install_builds_from_source_and_replaces_a_published_wheel(index, python, tmp_path):
    run(python, "-m", "pip", "install", *index, "handwritten")
    result = run(python, "-m", "hipbuild", "pip", "install", *index, "handwritten==1.0")
    assert simulate(ARCH, python, "-c", SHOW).split() == ["42", "answer.cu"]
    assert "answer.cu:" in result.stderr and "[library-by-name]" in result.stderr
    (module,) = tmp_path.glob("env/lib/*/site-packages/handwritten*.so")
    assert "toolkits" not in run("readelf", "-d", module).stdout
    (record,) = module.parent.glob("handwritten-1.0.dist-info/hipbuild.json")
    assert json.loads(record.read_bytes())["route"] == "cuda"


def test_wheels_follow_the_target_and_objects_are_reused(index, tmp_path):
    def wheel(arch):
        options = ["--arch", arch, "--local-version", "--no-deps", "-w", tmp_path]
        result = hipbuild("pip", "wheel", *options, *index, "handwritten")
        (built,) = tmp_path.glob(f"handwritten-1.0+rocm{ROCM_MAJOR}.*.{arch}-*.whl")
        shown = hipbuild("inspect", built).stdout
        assert f": {arch}, 1 kernel" in shown and f"targets: {arch}\n" in shown
        built.unlink()
        return compiled(result)

    wheel(ARCH)
    assert [wheel(ARCHS[1]), wheel(ARCH)] == [1, 0]


def test_a_build_that_falls_back_to_the_cpu_installs_nothing(index, tmp_path):
    command = ["pip", "install", *index, "--target", tmp_path / "site", "handwritten"]
    result = hipbuild(*command, env={"CPU_ONLY": "1"}, check=False)
    assert result.returncode == 1
    assert f"holds no AMD GPU code for {ARCH}" in result.stderr
    assert not (tmp_path / "site").exists()
    hipbuild(*command, "--allow-no-gpu-code", env={"CPU_ONLY": "1"})
    assert list(tmp_path.glob("site/handwritten*.so"))


def test_a_local_project_is_left_untouched_and_its_settings_apply(index, tmp_path):
    project = shutil.copytree(HANDWRITTEN, tmp_path / "my project")
    write(project, {"pyproject.toml": f'[tool.hipbuild]\narch = "{ARCHS[1]}"'})
    write(tmp_path, {"requirements.txt": "./my project\ncompanion\n"})
    before = snapshot(project)
    command = ["pip", "install", *index, "-t", "site", "-r", "requirements.txt"]
    hipbuild(*command, cwd=tmp_path, env={"HIPBUILD_ARCH": None})
    assert snapshot(project) == before
    shown = simulate(ARCHS[1], sys.executable, "-c", SHOW, cwd=tmp_path / "site")
    assert shown == f"42 {project}/answer.cu\n"
    again = hipbuild(*command, "--upgrade", cwd=tmp_path, env={"HIPBUILD_ARCH": None})
    assert compiled(again) == 0


def test_editable(python, tmp_path):
    project = shutil.copytree(TESTS / "packages/mixed", tmp_path / "mixed")
    run(python, "-m", "hipbuild", "pip", "install", "--no-build-isolation", "-e", project)
    code = "from mixed import gpu; print(gpu.values()[0], gpu.__file__)"
    value, path = simulate(ARCH, python, "-c", code).split()
    assert (value, path.startswith(str(project))) == ("6", True)
    assert str(project) in run(python, "-m", "pip", "list", "--editable").stdout


def test_a_package_with_no_source_is_named(index):
    result = hipbuild("pip", "wheel", *index, "companion", check=False)
    assert "hipbuild: error: pip cannot get the source of companion" in result.stderr
