"""Building CUDA code with the real hipcc and running it on the simulator."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from elftools.elf.elffile import ELFFile

from hipbuild import codeobjects, settings
from hipbuild.rocm import installation

TESTS = Path(__file__).parent
REPOSITORY = TESTS.parent
ROCM = installation.find(settings.Settings())
ROCM_MAJOR = ROCM.version[0] if ROCM else 0
# One target with 64-lane waves and one with 32, among those that the installed ROCm knows.
ARCHS = ("gfx942", "gfx1100") if ROCM_MAJOR >= 6 else ("gfx90a", "gfx1030")
ARCH = ARCHS[0]


def run(*command, cwd=None, env=None, check=True):
    """Run a command with extra variables (None unsets one), and capture what it prints."""
    variables = {**os.environ, "HIPBUILD_ARCH": ARCH, **(env or {})}
    result = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={name: str(value) for name, value in variables.items() if value is not None},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=1800,
    )
    assert not check or result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result


def hipbuild(*arguments, **options):
    return run(sys.executable, "-m", "hipbuild", *arguments, **options)


def nvcc(*arguments, archs=(ARCH,), env=None, **options):
    """Run the stand-in nvcc."""
    env = {"HIPBUILD_ARCH": ";".join(archs), **(env or {})}
    return hipbuild("run", "--", "nvcc", *arguments, env=env, **options)


def write(folder, files):
    """Create files from a mapping of relative names to text or bytes, and return the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def build(source, folder, *flags, archs=ARCHS, env=None):
    """Build a program from CUDA text, or from the path of a file, and return its path."""
    if isinstance(source, str):
        source = write(folder, {"main.cu": source}) / "main.cu"
    nvcc(source, *flags, "-o", folder / "app", cwd=folder, archs=archs, env=env)
    return folder / "app"


def compile_error(source, folder, *flags, archs=(ARCH,), env=None):
    """Compile CUDA text as main.cu, which must fail, and return the messages."""
    write(folder, {"main.cu": source})
    result = nvcc("-c", "main.cu", *flags, cwd=folder, archs=archs, env=env, check=False)
    assert result.returncode != 0, "it compiled"
    assert "Traceback" not in result.stderr, result.stderr
    return result.stderr


def simulate(arch, *command, **options):
    """Run a command on the simulator, and return its standard output."""
    return run(TESTS / "simulator" / "run", arch, *command, **options).stdout


def snapshot(folder):
    """Return every file in a folder with its content."""
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def device_code(path):
    """Return the machine code and constants for each target in a binary, without its symbols."""
    code = {}
    for target, image in codeobjects.images(Path(path).read_bytes()):
        sections = ELFFile(io.BytesIO(image)).iter_sections()
        code.setdefault(target, []).extend(
            s.data() for s in sections if s.name in (".text", ".rodata")
        )
    assert code, f"{path} holds no device code"
    return code


def instructions(path):
    """Return the instructions of each function in a binary that has one target."""
    ((_, image),) = codeobjects.images(Path(path).read_bytes())
    Path(f"{path}.code").write_bytes(image)
    resources = run("hipcc", f"--offload-arch={ARCH}", "-print-resource-dir").stdout.strip()
    objdump = Path(resources).parents[2] / "bin" / "llvm-objdump"
    listing = run(objdump, "-d", "--no-show-raw-insn", f"{path}.code").stdout
    functions = re.findall(r"^\w+ <(\w+)>:\n((?:.+\n)*)", listing, re.M)
    return {
        name: _unpadded(re.findall(r"^\s+([a-z][^/\n]*)", code, re.M)) for name, code in functions
    }


def _unpadded(lines):
    while lines[-1].startswith(("s_nop", "s_code_end")):
        lines.pop()
    return lines


def assert_all_ok(program, archs):
    """Run a program that prints a line for each thing that it checks."""
    for arch in archs:
        lines = simulate(arch, program).splitlines()
        assert lines
        assert [line for line in lines if not line.endswith(" ok")] == [], arch


def compiled(result):
    """Return how many files a build really compiled, from its last line."""
    total, cached = re.findall(r"built (\d+) files? \((\d+) from the cache", result.stderr)[-1]
    return int(total) - int(cached)
