"""One CUDA program that runs many cases, and the comparison of its results with theirs."""

import array
import math
import re

from ptx_model import reals
from ptx_model.cases import CELL_BYTES, cell
from ptx_model.inputs import THREADS
from ptx_model.instruction import signed, width, wrap

_WORDS = CELL_BYTES // 8
_CASES_IN_A_KERNEL = 25
_REGISTERS = {
    "f32": ("f", "float"),
    "f64": ("d", "double"),
    16: ("h", "unsigned short"),
    32: ("r", "unsigned"),
    64: ("l", "u64"),
}
_ADDRESSES = {
    "generic": '"l"(cell)',
    "global": '"l"(__cvta_generic_to_global(cell))',
    "shared": '"r"(unsigned(__cvta_generic_to_shared(cell)))',
    "local": '"l"(__cvta_generic_to_local(cell))',
    "const": '"l"(__cvta_generic_to_constant(cell))',
}
_PROGRAM = """\
#include <cstdio>
#include <cstring>
using u64 = unsigned long long;
constexpr int N = %(threads)d;
struct alignas(16) Cell { u64 word[%(words)d]; };
__device__ Cell global_cells[N];
__shared__ Cell shared_cells[N];

template <class To, class From> __device__ To as(From from) {
  To to = 0;
  memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

__device__ __noinline__ void fill(Cell* cell, const u64* in) {
  for (u64& word : cell->word) word = *in, in += N;
}

__device__ __noinline__ void dump(const Cell* cell, u64* out) {
  for (u64 word : cell->word) *out = word, out += N;
}

%(kernels)s
int main(int, char** paths) {
  u64 *in, *out;
  cudaMallocManaged(&in, 8 * N * %(inputs)d);
  cudaMallocManaged(&out, 8 * N * %(outputs)d);
  if (!fread(in, 8 * N, %(inputs)d, fopen(paths[1], "rb"))) return 1;
  %(launches)s
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  fwrite(out, 8 * N, %(outputs)d, fopen(paths[2], "wb"));
}
"""


def _register(type_name):
    return _REGISTERS.get(type_name) or _REGISTERS.get(width(type_name), _REGISTERS[32])


class Program:
    def __init__(self, cases):
        self.cases = list(cases)
        self._columns = {}
        self._inputs = array.array("Q")
        self._outputs = 0
        blocks = [self._block(case) for case in self.cases]
        starts = range(0, len(blocks), _CASES_IN_A_KERNEL)
        kernels = "".join(
            f"__global__ void k{start}(const u64* __restrict__ in, u64* __restrict__ out) {{\n"
            "  in += threadIdx.x, out += threadIdx.x;\n"
            f"{''.join(blocks[start : start + _CASES_IN_A_KERNEL])}}}\n\n"
            for start in starts
        )
        self.source = _PROGRAM % {
            "threads": THREADS,
            "words": _WORDS,
            "kernels": kernels,
            "inputs": len(self._inputs) // THREADS,
            "outputs": self._outputs,
            "launches": " ".join(f"k{start}<<<1, N>>>(in, out);" for start in starts),
        }
        self.input = self._inputs.tobytes()

    def _offset(self, *columns):
        if columns not in self._columns:
            self._columns[columns] = len(self._inputs)
            for values in columns:
                self._inputs.extend(values)
        return self._columns[columns]

    def _block(self, case):
        before, after, outputs = [], [], []
        for index, type_name in enumerate(case.outputs):
            letter, cxx = _register(type_name)
            before.append(f"{cxx} o{index};")
            outputs.append(f'"={letter}"(o{index})')
            after.append(f"out[{self._outputs * THREADS}] = as<u64>(o{index});")
            self._outputs += 1
        sources = [
            '"{}"(as<{}>(in[{}]))'.format(*_register(type_name), self._offset(values))
            for type_name, values in case.sources
        ]
        if case.space:
            size = width(case.cell_type)
            contents = [
                sum(value << size * n for n, value in enumerate(elements))
                for elements in zip(*cell(case.cell_type), strict=True)
            ]
            words = (tuple(bits >> 64 * n & 2**64 - 1 for bits in contents) for n in range(_WORDS))
            home = {"shared": "shared_cells + threadIdx.x", "local": "&own"}
            before.append(
                f"Cell own, *cell = {home.get(case.space, 'global_cells + threadIdx.x')};"
            )
            before.append(f"fill(cell, in + {self._offset(*words)});")
            after.append(f"dump(cell, out + {self._outputs * THREADS});")
            self._outputs += _WORDS
            sources.append(_ADDRESSES[case.space])

        first = {"o": 0, "i": len(outputs), "a": len(outputs) + len(case.sources)}
        text = re.sub(r"%([oia])(\d*)", lambda m: f"%{first[m[1]] + int(m[2] or 0)}", case.text)
        clobbers = ' : "memory"' if case.space else ""
        asm = f'asm volatile("{text}" : {", ".join(outputs)} : {", ".join(sources)}{clobbers});'
        return f"  {{ {' '.join((*before, asm, *after))} }}\n"

    def mistakes(self, output):
        """Yield a description of the first wrong result of each case."""
        words = array.array("Q", output)
        assert len(words) == self._outputs * THREADS
        start = 0
        for case in self.cases:
            count = len(case.outputs) + _WORDS * bool(case.space)
            for thread in range(THREADS):
                got = list(words[start + thread : start + count * THREADS : THREADS])
                types = list(case.outputs)
                if case.space:
                    size = width(case.cell_type)
                    parts = range(0, 64, size)
                    got[-_WORDS:] = [w >> n & 2**size - 1 for w in got[-_WORDS:] for n in parts]
                    types += [case.cell_type] * (len(got) - len(types))
                wanted = case.expected(thread)
                wanted = wanted if isinstance(wanted, list) else [wanted]
                results = zip(types, got, wanted, strict=True)
                if not all(_agrees(*each, n < len(case.outputs)) for n, each in enumerate(results)):
                    given = [hex(values[thread]) for _, values in case.sources]
                    shown = [hex(x) if isinstance(x, int) else x for x in wanted]
                    yield f"{case.text} of {given} gave {list(map(hex, got))}, not {shown}"
                    break
            start += count * THREADS


def _agrees(type_name, got, wanted, in_register):
    if wanted is None or got == wanted:
        return True
    if reals.layout(type_name)[0] is None:
        size = 32 if in_register and width(type_name) < 16 else width(type_name)
        return got == wrap(wanted, width(type_name), signed(type_name)) % 2**size
    exact = isinstance(wanted, int)
    pairs = zip(
        reals.unpack(type_name, got),
        reals.unpack(type_name, wanted) if exact else wanted,
        strict=True,
    )
    return all(repr(x) == repr(y) if exact else _is_near(x, y) for x, y in pairs)


def _is_near(got, near):
    if near.absolute == math.inf:
        return True
    if not math.isfinite(near.value):
        return repr(got) == repr(near.value)
    return abs(got - near.value) <= max(near.absolute, near.relative * abs(near.value))
