"""The commands that need no compiler."""

import pytest
from support import hipbuild, run, write

TREE = {"src/a.cu": "cudaFree(p);", "src/deep/b.cuh": "cudaStream_t s;\r\n", "src/notes.txt": "x"}


def test_hipify_prints_one_file(tmp_path):
    assert hipbuild("hipify", "src/a.cu", cwd=write(tmp_path, TREE)).stdout == "hipFree(p);"


def test_hipify_writes_a_tree_beside_the_originals(tmp_path):
    write(tmp_path, TREE)
    for _ in range(2):
        hipbuild("hipify", "src", "-o", "src/out", cwd=tmp_path)
    out = tmp_path / "src/out"
    written = {str(p.relative_to(out)): p.read_bytes() for p in out.rglob("*") if p.is_file()}
    assert written == {"a.cu": b"hipFree(p);", "deep/b.cuh": b"hipStream_t s;\r\n"}
    assert (tmp_path / "src/a.cu").read_text() == TREE["src/a.cu"]


def test_hipify_makes_a_patch_that_applies(tmp_path):
    write(tmp_path, TREE)
    (tmp_path / "patch").write_text(hipbuild("hipify", "--diff", "src/a.cu", cwd=tmp_path).stdout)
    run("git", "apply", "patch", cwd=tmp_path)
    assert (tmp_path / "src/a.cu").read_text() == "hipFree(p);"


def test_hipify_warns_that_it_does_not_port_warps(tmp_path):
    write(tmp_path, {"a.cu": "\nx = __shfl_xor_sync(0xffffffff, x, 16);"})
    assert "a.cu:2:" in hipbuild("hipify", "a.cu", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hipify", "src"], "Add -o DIR"),
        (["hipify", "src", "-o", "src"], "would overwrite the originals"),
        (["hipify", "src/b.cu"], "src/b.cu does not exist"),
        (["inspect", "src/a.cu"], "not a library"),
        (["inspect", "none.so"], "none.so: No such file"),
        (["hipfy"], "Did you mean hipify?"),
        (["run", "--"], "no command to run"),
        (["run", "--rocm-path", "src", "--", "true"], "not a ROCm installation"),
        (["run", "--warp", "wide", "--", "true"], "one of auto, cuda, native"),
        (["pip", "install"], "no package is named"),
        (["pip", "install", "--colour", "x"], "no such option: --colour"),
        (["pip", "install", "./src"], "Neither 'setup.py' nor 'pyproject.toml'"),
    ],
)
def test_one_message_and_no_traceback(tmp_path, arguments, message):
    result = hipbuild(*arguments, cwd=write(tmp_path, TREE), check=False)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.lower().count("error:") == 1
    assert "Traceback" not in result.stderr
