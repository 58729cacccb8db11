"""Links each of gpuNUFFT's C++ test files to the wheel's library, and collects its tests."""

import ctypes
import functools
import os
import re
import subprocess
import sys
from importlib import metadata

import pytest

LIBRARY = metadata.distribution("gpunufft").locate_file("libgpuNUFFT_ATM_f.so")


@functools.cache
def built(source):
    library = source.with_suffix(".so")
    if not library.exists():
        env = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
        if target := env.get("HIPBUILD_SIMULATOR_ARCH"):
            env["HIPBUILD_ARCH"] = target
        command = [sys.executable, "-m", "hipbuild", "run", "--", "nvcc", "-std=c++17", "-shared"]
        command += ["-Xcompiler=-fPIC", "-I.", "-ICUDA/inc", source, LIBRARY, "-lcufft"]
        subprocess.run(
            [*command, f"-Xlinker=-rpath={LIBRARY.parent}", "-o", library], env=env, check=True
        )
    return ctypes.CDLL(str(library))


class Case(pytest.Item):
    def runtest(self):
        function = getattr(built(self.path), f"run_{self.name.replace('.', '_')}")
        function.restype = ctypes.c_char_p
        if failure := function():
            pytest.fail(failure.decode())


class Source(pytest.File):
    def collect(self):
        text = re.sub(r"(?s)//[^\n]*|/\*.*?\*/", "", self.path.read_text(errors="replace"))
        for suite, name in re.findall(r"\bTEST(?:_F)?\((\w+), *(\w+)\)", text):
            if not name.startswith("DISABLED_"):
                yield Case.from_parent(self, name=f"{suite}.{name}")


def pytest_collect_file(parent, file_path):
    return Source.from_parent(parent, path=file_path) if file_path.suffix == ".cpp" else None
