"""What builds ask of nvcc and of its toolkit before they compile anything."""

import pytest
from support import nvcc, run

pytestmark = pytest.mark.core


@pytest.mark.parametrize(
    ("arguments", "same"),
    [
        ([".c", "-Xcompiler", "-dumpfullversion -dumpversion"], "gcc -dumpfullversion"),
        ([".c", "-ccbin", "g++", "-Xcompiler", "--version"], "g++ --version"),
        (["-c", "none.cu", "-Xcompiler=-print-file-name=libc.so"], "gcc -print-file-name=libc.so"),
        (["-forward-unknown-to-host-compiler", "-dumpmachine", ".cpp"], "gcc -dumpmachine"),
    ],
)
def test_a_question_for_the_host_compiler(tmp_path, arguments, same):
    assert nvcc(*arguments, cwd=tmp_path).stdout == run(*same.split()).stdout
    assert list(tmp_path.iterdir()) == []
