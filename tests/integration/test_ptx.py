"""Inline PTX, compiled and run on the simulator."""

import re
from pathlib import Path

import pytest
from ptx_model import cases
from ptx_model.program import Program
from support import ARCH, ARCHS, TESTS, build, compile_error, nvcc, run, simulate, write

from hipbuild import codeobjects
from hipbuild.translate.ptx import table

PROGRAMS = Path(__file__).parent / "ptx"
# What involves lanes is always run on both wave sizes.
ACROSS_LANES = ("Warps", "Matrices")
EACH_ARCH = [ARCHS[0], pytest.param(ARCHS[1], marks=pytest.mark.slow)]


def check_against_model(groups, arch, folder, *flags, thorough=False):
    forms = [form for group in groups for form in table.INSTRUCTIONS[group]]
    modelled = [form for form in forms if form.opcode in cases.MODELLED]
    program = Program(case for form in modelled for case in cases.cases_of(form, thorough))
    write(folder, {"in": program.input})
    simulate(arch, build(program.source, folder, *flags, archs=[arch]), "in", "out", cwd=folder)
    assert list(program.mistakes((folder / "out").read_bytes())) == []


def test_instructions_match_the_model(tmp_path):
    check_against_model(table.INSTRUCTIONS, ARCHS[0], tmp_path)


@pytest.mark.slow
def test_lane_instructions_match_the_model_on_32_lane_waves(tmp_path):
    check_against_model(ACROSS_LANES, ARCHS[1], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("arch", ARCHS)
def test_mixtures_of_modifiers_match_the_model(arch, tmp_path):
    check_against_model(table.INSTRUCTIONS, arch, tmp_path, thorough=True)


def outputs(program, archs=ARCHS):
    return {" ".join(simulate(arch, program).split()) for arch in archs}


STATEMENTS = {"operands 64 macros 64 between_statements 64"}


@pytest.mark.core
def test_ways_to_write_a_statement(tmp_path):
    program = build(PROGRAMS / "statements.cu", tmp_path, "-std=c++11", archs=[ARCH])
    assert outputs(program, [ARCH]) == STATEMENTS


@pytest.mark.slow
def test_statements_without_optimisation(tmp_path):
    assert outputs(build(PROGRAMS / "statements.cu", tmp_path, "-G")) == STATEMENTS


def test_effects(tmp_path):
    program = build(PROGRAMS / "effects.cu", tmp_path)
    assert outputs(program) == {
        "special_registers 576 barriers 768 addresses 64 copies 64 tiles 64 mbarriers 128 exits 96"
    }
    for how in ("trap", "brkpt"):
        result = run(TESTS / "simulator" / "run", ARCH, program, how, check=False)
        assert "the kernel trapped" in result.stderr


def machine_code(bodies, arch, folder):
    """Compile statements on `a`, `b` and `c`, and return the instructions of each."""
    source = "".join(
        f'extern "C" __device__ __attribute__((used)) unsigned f{n}'
        f"(unsigned a, unsigned b, unsigned c) {{ {body} return a; }}\n"
        for n, body in enumerate(bodies)
    )
    # Without a kernel, an object holds no device code.
    write(folder, {"main.cu": source + "__global__ void kernel() {}"})
    nvcc("-c", "main.cu", cwd=folder, archs=[arch])
    [(_, image)] = codeobjects.images((folder / "main.o").read_bytes())
    write(folder, {"device.elf": image})
    tools = re.search(r"InstalledDir: (.*)", run("hipcc", "--version").stdout)[1]
    text = run(Path(tools, "llvm-objdump"), "-d", folder / "device.elf").stdout
    functions = (text.split(f"<f{n}>:")[1].split("s_setpc_b64")[0] for n in range(len(bodies)))
    # Each function starts by waiting for its arguments.
    return [re.findall(r"^\t(.*?) *//", function, re.M)[1:] for function in functions]


def statement(text):
    return f'asm volatile("{text}" : "+r"(a) : "r"(b), "r"(c));'


@pytest.mark.parametrize("arch", EACH_ARCH)
def test_machine_code(arch, tmp_path):
    short = [
        *(
            f"bfe.{kind}32 %0, %0, {at};"
            for kind in "su"
            for at in ("0, 4", "5, 7", "28, 8", "8, 8")
        ),
        *(f"prmt.b32 %0, %0, %1, {pick};" for pick in ("0x5140", "0x0123", "0x7777", "0xb391")),
        "prmt.b32.f4e %0, %0, %1, 1;",
        "fma.rn.f16x2 %0, %0, %1, %2;",
        "sub.f16x2 %0, %0, %1;",
        "lop3.b32 %0, %0, %1, %2, 0xea;",
        "lop3.b32 %0, %0, %1, %2, 0x96;",
    ]
    chain = statement("add.cc.u32 %0, %0, %1;") + statement("addc.u32 %0, %0, %2;")
    fences = [statement(f"membar.{scope};") for scope in ("cta", "gl", "sys")]
    fences += [statement(f"fence.sc.{scope};") for scope in ("cta", "gpu", "sys")]
    fences += ["__threadfence_block();", "__threadfence();", "__threadfence_system();"]
    # CUB's scans pass a flag and a value of 8 bytes in one access, which must not be split.
    pair = """unsigned long long x, y, at = c; asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
        "st.relaxed.gpu.v2.u64 [%2], {%1, %0};" : "=l"(x), "=l"(y) : "l"(at));"""
    code = machine_code([*map(statement, short), chain, pair, *fences], arch, tmp_path)

    assert {t: c for t, c in zip(short, code, strict=False) if not 1 <= len(c) <= 2} == {}
    assert [line for line in code[len(short)] if line.startswith("ds_")] == []
    load, store = (line for line in code[-10] if line.startswith("flat_"))
    assert re.match(r"flat_load_(dwordx4|b128) .* (sc0 sc1|glc)", load)
    assert re.match(r"flat_store_(dwordx4|b128) ", store)
    assert code[-9:-6] == code[-6:-3] == code[-3:]
    assert code[-3] != code[-2]


def test_errors_name_the_line_and_the_cause(tmp_path):
    messages = compile_error(
        """\
#define OUTPUTS "=f"(x[0]), "=f"(x[1])
__global__ void kernel(float* x, unsigned* mask) {
  asm volatile("wgmma.wait_group.sync.aligned %0;"
               :: "n"(0));
  asm volatile("ld.v2.f32 {%0, %1}, [0];" : OUTPUTS);
  asm volatile(FROM_COMMAND_LINE ".f32 %0, %0;" : "+f"(*x));
  asm volatile("activemask.b32 %0;" : "=r"(*mask));
}
""",
        tmp_path,
        '-DFROM_COMMAND_LINE="neg"',
        env={"HIPBUILD_WARP": "native"},
    )
    errors = dict(re.findall(r"main\.cu:(\d+):\d+: error: (.*)", messages))
    assert list(errors) == ["3", "5", "6", "7"]
    assert "wgmma.wait_group.sync.aligned has no AMD equivalent" in errors["3"]
    assert "operands of this asm statement depend on the preprocessor" in errors["5"]
    assert "depends on macros" in errors["6"]
    assert "HIPBUILD_WARP=cuda" in errors["7"]


def test_lanes_follow_the_native_warp_mode(tmp_path):
    source = r"""
    #include <cstdio>
    __global__ void kernel() {
      unsigned lane, far, near;
      asm("mov.u32 %0, %%laneid;" : "=r"(lane));
      asm volatile("shfl.sync.bfly.b32 %0, %1, 32, 31, -1;" : "=r"(far) : "r"(lane));
      asm volatile("shfl.sync.idx.b32 %0, %1, 1, 0x101f, 0xffffffff;" : "=r"(near) : "r"(lane));
      if (threadIdx.x == 50) printf("%u %u %u\n", lane, far, near);
    }
    int main() { kernel<<<1, 64>>>(); cudaDeviceSynchronize(); }
    """
    program = build(source, tmp_path, archs=[ARCH], env={"HIPBUILD_WARP": "native"})
    assert outputs(program, [ARCH]) == {"50 18 49"}
