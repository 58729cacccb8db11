"""Random kernels whose threads meet in different branches, against a model of independent threads.

Every thread goes through one list of steps, but by a path of its own through nested branches and
loops, and each place mixes another number into its value.
"""

import os
import random

from support import ARCHS, build, simulate

THREADS, WORD = 96, 2**32
BY_WARP = ["t / 32 == 1", "t < 32", "data[t / 32] % 2 == 0"]
BY_LANE = ["t % 32 < 7", "t % 3 == 0", "data[t] % 4 == 1", "t % 32 == 31"]
# Each step's code, and what it makes of the values of all threads for thread t.
STEPS = {
    "shuffle": ("v = __shfl_xor_sync(~0u, v, 5);", lambda v, t: v[t ^ 5]),
    "vote": (
        "v += __ballot_sync(~0u, v >> 7 & 1);",
        lambda v, t: v[t] + sum((v[t - t % 32 + i] >> 7 & 1) << i for i in range(32)),
    ),
    "sum": ("v ^= __reduce_add_sync(~0u, v);", lambda v, t: v[t] ^ sum(v[t - t % 32 :][:32])),
    "warp": ("s[t] = v; __syncwarp(); v = s[t ^ 9]; __syncwarp();", lambda v, t: v[t ^ 9]),
    "block": (
        f"s[t] = v; __syncthreads(); v = s[(t + 40) % {THREADS}]; __syncthreads();",
        lambda v, t: v[(t + 40) % THREADS],
    ),
    "lock": (
        "while (atomicCAS(&word, 0, 1)) {} ++locked; __threadfence(); atomicExch(&word, 0);",
        lambda v, t: v[t],
    ),
}


def path(rng, steps, data, depth=0):
    """Return code for some steps, and for each thread the number that it mixes in at each."""
    form = rng.choice(["branch", "branch", "split", "loop"]) if depth < 3 else "split"
    if form == "branch":
        test = rng.choice(BY_WARP + ([] if "block" in steps else BY_LANE))
        (first, a), (second, b) = (path(rng, steps, data, depth + 1) for _ in "ab")
        holds = [eval(test.replace("/", "//"), {"t": t, "data": data}) for t in range(THREADS)]
        code = f"if ({test}) {{\n{first}}} else {{\n{second}}}\n"
        return code, [(a if holds[t] else b)[t] for t in range(THREADS)]
    half = len(steps) // 2
    if not half:
        number = rng.randrange(1000)
        return f"v = v * 31 + {number}; {STEPS[steps[0]][0]}\n", [[number]] * THREADS
    first, a = path(rng, steps[:half], data, depth + 1)
    if form == "loop" and steps[:half] == steps[half:]:
        return f"for (int i = 0; i < two; i++) {{\n{first}}}\n", [own * 2 for own in a]
    second, b = path(rng, steps[half:], data, depth + 1)
    return first + second, [a[t] + b[t] for t in range(THREADS)]


def kernel(rng, index, data):
    steps = rng.choices(list(STEPS), k=rng.randint(1, 3)) * rng.choice([1, 2])
    code, numbers = path(rng, steps, data)
    values = list(range(THREADS))
    for place, step in enumerate(steps):
        mixed = [(value * 31 + numbers[t][place]) % WORD for t, value in enumerate(values)]
        values = [STEPS[step][1](mixed, t) % WORD for t in range(THREADS)]
    text = f"""__global__ void k{index}(int two) {{
        __shared__ unsigned s[{THREADS}];
        unsigned t = threadIdx.x, v = t;
        {code} out[t] = v;
    }}"""
    return text, [*values, THREADS * steps.count("lock")]


def test_random_kernels(tmp_path):
    # This seed also leads to the fault in LLVM that `pin_free_instructions` avoids.
    rng = random.Random(int(os.environ.get("LOCKSTEP_SEED", 13)))
    data = [rng.randrange(100) for _ in range(THREADS)]
    texts, expected = zip(*(kernel(rng, index, data) for index in range(10)), strict=True)
    source = f"""#include <cstdio>
        __device__ int word, data[] = {{{", ".join(map(str, data))}}};
        __device__ unsigned out[{THREADS + 1}];
        #define locked (*(volatile unsigned*)&out[{THREADS}])
        {chr(10).join(texts)}
        int main() {{
          for (auto kernel : {{{", ".join(f"k{index}" for index in range(len(texts)))}}}) {{
            unsigned values[{THREADS + 1}] = {{}};
            cudaMemcpyToSymbol(out, values, sizeof values);
            kernel<<<1, {THREADS}>>>(2);
            cudaMemcpyFromSymbol(values, out, sizeof values);
            for (unsigned value : values) printf("%u ", value);
            puts("");
          }}
        }}"""
    program = build(source, tmp_path)
    for arch in ARCHS:
        lines = simulate(arch, "timeout", "60", program).splitlines()
        for text, values, line in zip(texts, expected, lines, strict=True):
            assert list(map(int, line.split())) == values, f"{arch}\n{text}"
