"""What the options and the step on the IR make of arithmetic, memory accesses and stacks."""

import re

import pytest
from support import ARCH, ARCHS, build, instructions, nvcc, simulate, write


def results(folder, body, *flags, archs=(ARCH,), before=""):
    """Return the numbers that a kernel passes to `put`. `one` is 1, which it cannot know."""
    source = f"""#include <cstdio>
        __device__ long long values[64];
        __device__ int count;
        __device__ void put(long long value) {{ values[count++] = value; }}
        {before}
        __global__ void kernel(int one) {{ {body} }}
        int main() {{
          long long got[64];
          int size;
          kernel<<<1, 1>>>(1);
          cudaMemcpyFromSymbol(got, values, sizeof got);
          cudaMemcpyFromSymbol(&size, count, sizeof size);
          for (int i = 0; i < size; i++) printf("%lld ", got[i]);
        }}"""
    program = build(source, folder, *flags, archs=archs)
    (printed,) = {simulate(arch, program) for arch in archs}
    return [int(word) for word in printed.split()]


def code(folder, body, *flags):
    kernel = 'extern "C" __global__ void k(int* p, int n)'
    include = "#include <cuda/atomic>\n" * ("cuda::" in body)
    write(folder, {"main.cu": f"{include}{kernel} {{ {body} }}"})
    nvcc("-c", "main.cu", *flags, cwd=folder)
    return instructions(folder / "main.o")["k"]


# nvcc -ptx has plain shl and shr for these, and cvt.rzi to 32 or 64 bits; the PTX manual the rest.
CLAMPED = {
    "1u << 32 * one": 0,
    "1u << -one": 0,
    "~0u >> 40 * one": 0,
    "-8 >> 33 * one": -1,
    "8 >> 32 * one": 0,
    "1ll << 64 * one": 0,
    "-1ll >> 200 * one": -1,
    "1ll << 40 * one": 2**40,
    "(1u << 32) - 1": 2**32 - 1,
    "mask<32>() + mask<4>() + 1": 15,
    "-8 >> 40": -1,
    "1 + 2u << 33 << 1 | 4": 4,
    "[](unsigned bits) { return bits >>= 32; }(one)": 0,
    "(int)1e30f": 2**31 - 1,
    "[] { const unsigned folded = -1.f; return folded; }()": 0,
    "(unsigned char)(300.f * one)": 44,
    "(unsigned char)(-3.f * one)": 0,
    "(short)(1e10f * one)": -1,
    "(unsigned)(-1.5 * one)": 0,
    "(unsigned)(1e20 * one)": 2**32 - 1,
    "(int)(NAN * one)": 0,
    "(int)(double(NAN) * one * 1.000000001)": -(2**31),
    "(long long)(NAN * one)": -(2**63),
}


@pytest.mark.core
def test_shifts_and_casts_clamp_as_in_ptx(tmp_path):
    body = "".join(f"put({expression});" for expression in CLAMPED)
    before = "template <int N> __device__ unsigned mask() { return (1u << N) - 1; }"
    got = results(tmp_path, body, "-w", archs=ARCHS, before=before)
    assert dict(zip(CLAMPED, got, strict=True)) == CLAMPED


# Each kernel, and the most instructions that it may have beyond the same as plain HIP.
COSTS = {
    "shift": ("i[t] = i[t] << i[t + 1];", 3),
    "known_shift": ("i[t] = i[t] << (t & 31);", 0),
    "cast_32": ("i[t] = f[t];", 0),
    "cast_64": ("((long long*)i)[t] = f[t];", 20),
    "atomic_add": ("f[t + 1] = atomicAdd(f + i[t], f[t]);", 5),
    "counting_barrier": ("i[t] = __syncthreads_count(i[t]);", 0),
    "two_shuffles": ("if (i[t]) f[t] = SHUFFLE(f[t], 1); else i[t] = SHUFFLE(i[t + 1], 2);", 256),
    "spin_lock": ("while (atomicCAS(i, 0, 1)) {} f[0] += t; atomicExch(i, 0);", 90),
}


@pytest.mark.parametrize("arch", ARCHS)
def test_what_nvidias_answers_cost(tmp_path, arch):
    kernels = "".join(
        f'\nextern "C" __global__ void {name}(int* i, float* f) {{ int t = threadIdx.x; {body} }}'
        for name, (body, _) in COSTS.items()
    )
    files = {
        "cuda.cu": "#define SHUFFLE(x, lane) __shfl_sync(~0u, x, lane)" + kernels,
        "hip.hip": "#define SHUFFLE(x, lane) __shfl(x, lane, 32)" + kernels,
    }
    nvcc("-c", *files, "-include", "hip/hip_runtime.h", cwd=write(tmp_path, files), archs=[arch])
    ours, theirs = (instructions(tmp_path / name) for name in ("cuda.o", "hip.o"))
    extra = {name: len(ours[name]) - len(theirs[name]) for name in COSTS}
    print(extra)
    assert [name for name, (_, most) in COSTS.items() if extra[name] > most] == [], extra


def test_host_options_stay_on_the_host(tmp_path):
    body = "put(char(-one)); put(isnan(NAN * one)); put((1e8f * one + 1.f) - 1e8f * one);"
    options = "-funsigned-char,-ffinite-math-only,-fassociative-math,-fno-signed-zeros,-Ofast"
    assert results(tmp_path, body, "-fmad=false", "-Xcompiler", options) == [-1, 1, 0]


@pytest.mark.parametrize(
    ("flags", "kept"), [(["-use_fast_math"], 0), (["-ftz=false", "-use_fast_math"], 1)]
)
def test_an_explicit_ftz_beats_fast_math(tmp_path, flags, kept):
    assert results(tmp_path, "put(__float_as_int(1e-38f * one * .01f) != 0);", *flags) == [kept]


def test_an_atomic_sum_flushes_a_subnormal_term_only_in_global_memory(tmp_path):
    body = """__shared__ float near;
        float tiny = __int_as_float(5 * one), *far = (float*)&values[9];
        near = 0, atomicAdd(&near, tiny), atomicAdd(far, tiny);
        asm volatile("red.global.add.f32 [%0], %1;" :: "l"(far), "f"(tiny) : "memory");
        put(__float_as_int(near)), put(__float_as_int(*far));"""
    assert results(tmp_path, body) == [5, 0]


def test_the_cache_mode_of_loads_takes_effect(tmp_path):
    def coherent(*flags):
        loads = [
            line
            for line in code(tmp_path, "p[0] = p[threadIdx.x];", *flags)
            if "global_load" in line
        ]
        return [bool(re.search(r"\b(glc|sc1)\b", line)) for line in loads]

    assert coherent() == coherent("-Xptxas", "-dlcm=ca") == [False]
    assert coherent("-Xptxas", "-v,-dlcm=cg") == [True]


def test_system_atomics_use_only_what_pcie_has(tmp_path):
    body = """cuda::atomic_ref<int, cuda::thread_scope_system> word(p[threadIdx.x]);
        word.fetch_or(n), word.fetch_max(n), word.fetch_add(n), atomicAnd_system(p + 1, n);
        asm volatile("red.sys.global.xor.b32 [%0], %1;" :: "l"(p), "r"(n));"""
    used = {line.split()[0].partition("_atomic_")[2] for line in code(tmp_path, body)}
    assert used == {"", "add", "cmpswap"}
    body = """int* word = (int*)&values[9];
        *word = 6, atomicOr_system(word, one), put(atomicMin_system(word, -one)), put(*word);"""
    assert results(tmp_path, body) == [7, -1]


def test_a_failed_unroll_is_said(tmp_path):
    loop = "\n#pragma unroll\nfor (int i = 0; i < n; i++) { p[i] = i; __syncthreads(); }"
    write(tmp_path, {"main.cu": f"__global__ void k(int* p, int n) {{{loop}}}"})
    assert re.search(
        r"^main.cu:3:\d+: warning: loop not unrolled",
        nvcc("-c", "main.cu", cwd=tmp_path).stderr,
        re.M,
    )


def test_recursion_that_fits_on_nvidia_fits(tmp_path):
    # LLVM 22 would also fold this call to 0.
    before = """__device__ __noinline__ int depth(int n, int a, int b) {
          return n ? depth(n - 1, b, a + 1) * 3 % 1001 + a : 0;
        }"""
    value, pairs = 0, [(0, 0)]
    for _ in range(39):
        pairs.append((pairs[-1][1], pairs[-1][0] + 1))
    for a, _ in reversed(pairs):
        value = value * 3 % 1001 + a
    assert results(tmp_path, "put(depth(40 * one, 0, 0));", before=before, archs=ARCHS) == [value]
