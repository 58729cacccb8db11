"""Whatever happens to one build, the next is right and the user's tree is as it was."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from support import ARCH, device_code, hipbuild, run, snapshot, write

FILES = {
    "setup.py": "from setuptools import setup\nfrom hipbuild import *\n"
    "setup(name='m', ext_modules=[CUDAExtension('m', ['a.cu', 'b.cu'])],"
    " cmdclass={'build_ext': BuildExtension})",
    "value.h": "#ifdef __CUDA_ARCH__\n#define VALUE 7\n#else\n#define VALUE 0\n#endif\n",
    "a.cu": '#include "value.h"\n__global__ void a(int* p) { *p = VALUE; }',
    "b.cu": '#include "value.h"\n__global__ void b(int* p) { *p = VALUE * *p; }',
}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.sources = write(folder / "sources", FILES)
        self.cache = folder / "cache"
        self.env = {"HIPBUILD_CACHE_DIR": self.cache, "CCACHE_DIR": folder / "ccache"}

    def command(self, out="out"):
        places = ["-b", self.folder / out, "-t", self.folder / out / "temp"]
        return [sys.executable, "setup.py", "build_ext", *map(str, places)]

    def start(self):
        # TMPDIR marks the build's processes, and keeps what they leave behind in this folder.
        variables = {**os.environ, **self.env, "HIPBUILD_ARCH": ARCH, "TMPDIR": self.folder}
        return subprocess.Popen(
            self.command(),
            cwd=self.sources,
            env=variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
            # A shell's background jobs ignore Ctrl-C, and pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def build(self, out="out"):
        run(*self.command(out), cwd=self.sources, env=self.env)
        assert snapshot(self.sources) == {name: text.encode() for name, text in FILES.items()}
        return device_code(next((self.folder / out).glob("*.so")))

    def processes(self):
        """Return the command of each living process that this project's build started."""
        found = {}
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if f"TMPDIR={self.folder}".encode() in (process / "environ").read_bytes():
                    found[int(process.name)] = (process / "cmdline").read_bytes()
            except OSError:
                continue
        return found

    def wait_for_a_compiler(self, build):
        while not any(b"-cc1" in command for command in self.processes().values()):
            assert build.poll() is None, build.stderr.read()
            time.sleep(0.01)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    reference = Project(tmp_path_factory.mktemp("reference"))
    reference.env = {"HIPBUILD_LAUNCHER": "none"}
    return reference.build()


def test_sigkill_at_random_moments(project, expected):
    moments = random.Random(0)
    for _ in range(5):
        with project.start():
            time.sleep(moments.uniform(0.3, 3))
            while processes := project.processes():
                for process in processes:
                    with suppress(ProcessLookupError):
                        os.kill(process, signal.SIGKILL)
    assert project.build() == expected


def test_ctrl_c_leaves_no_compiler_running(project, expected):
    with project.start() as build:
        project.wait_for_a_compiler(build)
        os.killpg(build.pid, signal.SIGINT)
        assert b"Traceback" not in build.communicate()[1]
    assert (build.returncode != 0, project.processes()) == (True, {})
    assert project.build() == expected


def test_a_damaged_or_deleted_cache(project, expected):
    project.build()
    for path in [*project.cache.rglob("*"), *(project.folder / "ccache").rglob("*")]:
        if path.is_file() and not path.is_symlink():
            os.truncate(path, path.stat().st_size // 2)
    assert project.build("after damage") == expected
    shutil.rmtree(project.cache)
    assert project.build("after damage") == expected


def test_cache_clean_during_a_build(project, expected):
    with project.start() as build:
        project.wait_for_a_compiler(build)
        hipbuild("cache", "clean", env=project.env)
        messages = build.communicate()[1]
    assert build.returncode == 0, messages
    assert device_code(next(project.folder.glob("out/*.so"))) == expected


def test_eight_builds_share_one_cache(project, expected):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(project.build, "01234567")) == [expected] * 8


def mounted(project, *options):
    """Run the build with a different view of the file system."""
    if not (bwrap := shutil.which("bwrap")):
        pytest.skip("needs bubblewrap")
    project.cache.mkdir(exist_ok=True)
    view = [bwrap, "--dev-bind", "/", "/", *options, "--"]
    env = {**project.env, "TMPDIR": project.folder}
    return run(*view, *project.command(), cwd=project.sources, env=env, check=False)


@pytest.mark.core
@pytest.mark.distribution
def test_a_read_only_tree_and_cache(project, expected):
    options = [
        word for path in (project.sources, project.cache) for word in ("--ro-bind", path, path)
    ]
    result = mounted(project, *options)
    assert result.returncode == 0, result.stderr
    assert "cannot write to the cache" in result.stderr
    assert device_code(next(project.folder.glob("out/*.so"))) == expected


@pytest.mark.core
@pytest.mark.distribution
def test_a_full_disk(project, expected):
    result = mounted(project, "--size", "200000", "--tmpfs", project.cache)
    assert result.returncode == 1
    assert "No space left on device" in result.stderr
    assert "Traceback" not in result.stderr
    assert project.build() == expected
