"""Collects a sample of ggml's test-backend-ops, which compares its CUDA backend with its CPU's."""

import ctypes
import functools
import hashlib
import os
import re
import subprocess
from collections import defaultdict
from importlib import metadata
from pathlib import Path

import pytest

HERE = Path(__file__).parent
#: In the measure of cases.cpp. A group with no small case gets its smallest, unless that is huge.
SMALL, HUGE = 400_000, 5_000_000
#: How many cases are taken of each operator, and of each of its kinds.
PER_OPERATOR, PER_KIND = 8, 1


@functools.cache
def ggml():
    folder = metadata.distribution("llama-cpp-python").locate_file("llama_cpp/lib")
    library = HERE / "cases.so"
    if not library.exists():
        env = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
        command = ["g++", "-std=c++17", "-w", "-shared", "-fPIC", "-Ivendor/llama.cpp/ggml/include"]
        command += ["cases.cpp", f"-L{folder}", "-lggml", "-lggml-base", f"-Wl,-rpath,{folder}"]
        subprocess.run([*command, "-o", library], cwd=HERE, env=env, check=True)
    loaded = ctypes.CDLL(str(library))
    loaded.describe_case.restype = loaded.run_case.restype = ctypes.c_char_p
    return loaded


def kind(name):
    """Tell apart the cases of an operator that go to different kernels."""
    operator = name.partition("(")[0]
    if found := re.match(r"MUL_MAT(?:_ID)?\(type_a=(\w+).*?,n=(\d+),k=(\d+)", name):
        weights, columns, depth = found.groups()
        return operator, weights, sum(int(columns) > n for n in (1, 8, 16)), int(depth) >= 2048
    if operator in ("CPY", "GET_ROWS", "SET_ROWS"):
        return operator, *re.findall(r"type(?:_src|_dst)?=(\w+)", name)
    return ()


def sample():
    """Return names and numbers of cases. The choice goes by the names, and so never changes."""
    groups, work = defaultdict(set), ctypes.c_int64()
    numbers = {}
    for index in range(ggml().count_cases()):
        name = ggml().describe_case(index, ctypes.byref(work)).decode()
        # This backend cannot skip experts, which ggml finds out only as the case runs.
        if 0 < work.value < HUGE and "skip=1" not in name:
            numbers[name] = index
            rank = max(work.value, SMALL), hashlib.sha256(name.encode()).digest(), name
            groups[name.partition("(")[0], PER_OPERATOR].add(rank)
            groups[kind(name), PER_KIND].add(rank)
    chosen = set()
    for (group, count), ranks in groups.items():
        first, *others = sorted(ranks)[:count]
        if group:
            chosen |= {first[2], *(name for size, _, name in others if size == SMALL)}
    return [(name, numbers[name]) for name in sorted(chosen)]


class Case(pytest.Item):
    def __init__(self, *, index, **others):
        super().__init__(**others)
        self.index = index

    def runtest(self):
        outcome = ggml().run_case(self.index).decode()
        if outcome == "not offered":
            pytest.skip(outcome)
        assert outcome == "ok", "the CUDA backend differs from the CPU's; see the log"


class Source(pytest.File):
    def collect(self):
        return (Case.from_parent(self, name=name, index=index) for name, index in sample())


def pytest_collect_file(parent, file_path):
    return Source.from_parent(parent, path=file_path) if file_path.suffix == ".cpp" else None
