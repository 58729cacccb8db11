// The matrix instructions, D = A * B + C: gfx9's MFMA and gfx11's WMMA. Both use every lane,
// whatever EXEC is. Products and their sum are taken in f64, and rounded once.
#include "isa/arithmetic.h"
#include "isa/opcodes.h"

namespace sim {
namespace {

// A type of number. Several narrow ones share a register, the first in its low bits.
struct Element {
  int bits;
  f64 (*decode)(u64);

  // Number `index` of those that a lane holds in a range of registers.
  f64 read(const Wave& wave, const Operand& operand, int lane, int index) const {
    Operand part = operand;
    if (operand.kind == Operand::kVgpr) part.reg += index * bits / 32;
    if (bits == 64) return wave.read<f64>(part, lane);
    return decode(bit_field(wave.read<u32>(part, lane), index * bits % 32, bits));
  }
};

constexpr u64 kXf32Bits = 0xffffe000;  // The rest of the mantissa is dropped.

constexpr Element kF64{64, nullptr};
constexpr Element kF32{32, [](u64 bits) -> f64 { return from_bits<f32>(bits); }};
constexpr Element kXf32{32, [](u64 bits) -> f64 { return from_bits<f32>(bits & kXf32Bits); }};
constexpr Element kI32{32, [](u64 bits) -> f64 { return i32(bits); }};
constexpr Element kF16{16, [](u64 bits) -> f64 { return from_half(bits); }};
constexpr Element kBf16{16, [](u64 bits) -> f64 { return from_bfloat16(bits); }};
constexpr Element kFp8{8, [](u64 bits) -> f64 { return Fp8::decode(bits); }};
constexpr Element kBf8{8, [](u64 bits) -> f64 { return Bf8::decode(bits); }};
constexpr Element kI8{8, [](u64 bits) -> f64 { return i8(bits); }};
constexpr Element kU8{8, [](u64 bits) -> f64 { return bits; }};
constexpr Element kI4{4, [](u64 bits) -> f64 { return sign_extend(bits, 4); }};
constexpr Element kU4{4, [](u64 bits) -> f64 { return bits; }};

// What an instruction gives. The two of 16 bits take half of a register each.
enum class Sum { kF64, kF32, kI32, kF16, kBf16 };

// Adds `products` to one number of C, and writes it to the same place in D.
void accumulate(Wave& wave, const Instruction& inst, Sum type, int lane, int index, f64 products) {
  const Operand& c = inst.operands[3];
  const f64 sign = type != Sum::kI32 && test_bit(inst.neg_lo, 2) ? -1 : 1;
  Wave::Vgpr* d = &wave.vgpr[inst.operands[0].reg];
  if (type == Sum::kF64) {
    const u64 bits = to_bits(products + sign * kF64.read(wave, c, lane, index));
    d[2 * index][lane] = bits;
    d[2 * index + 1][lane] = bits >> 32;
  } else if (type == Sum::kF32) {
    d[index][lane] = to_bits(f32(products + sign * kF32.read(wave, c, lane, index)));
  } else if (type == Sum::kI32) {
    d[index][lane] = narrow<i32>(products + kI32.read(wave, c, lane, index), inst.clamp);
  } else {
    if (c.kind == Operand::kFloat) throw Fault("unimplemented constant as a 16-bit matrix");
    const int half = test_bit(inst.op_sel, 2);
    const bool is_half = type == Sum::kF16;
    const f64 sum =
        products + sign * (is_half ? kF16 : kBf16).read(wave, c, lane, 2 * index + half);
    const u16 bits = is_half ? to_bits(f16(sum)) : to_bfloat16(sum);
    d[index][lane] = with_field(d[index][lane], 16 * half, 16, bits);
  }
}

constexpr int kMostPerLane = 16;

// The numbers of A or of B, as [lane][index]. They are all read before D is written.
struct Factors {
  Factors(const Wave& wave, const Operand& operand, Element type, int per_lane, bool negate) {
    for (int lane = 0; lane < wave.size; ++lane) {
      for (int index = 0; index < per_lane; ++index) {
        const f64 value = type.read(wave, operand, lane, index);
        values[lane][index] = negate ? -value : value;
      }
    }
  }

  f64 values[kMaxWaveSize][kMostPerLane];
};

f64 dot(const f64* a, const f64* b, int count) {
  f64 sum = 0;
  for (int k = 0; k < count; ++k) sum += a[k] * b[k];
  return sum;
}

// An MFMA works on `blocks` separate products, each of `size` rows and columns and of `depth`
// terms.
struct Shape {
  int size;
  int depth;
  int blocks = 1;
};

// The lane that gives B's numbers in place of `lane`, under the modifier blgp.
int patterned_lane(int pattern, int lane) {
  if (pattern == 0) return lane;
  if (pattern <= 2) return lane % 32 + 32 * (pattern - 1);
  return pattern == 3 ? (lane + 16) % 64 : lane % 16 + 16 * (pattern - 4);
}

// Lane `size * block + i` has the first terms of row i of A and of column i of B. If lanes are left
// over, they have the later terms in the same order. A lane of D has one column, in runs of four
// rows (of one for f64). The runs of all blocks are dealt to the groups of `size` lanes in turn.
Handler mfma(Shape shape, Element a_type, Element b_type, Sum sum_type) {
  const auto [size, depth, blocks] = shape;
  const int slice_lanes = size * blocks;
  const int per_lane = depth * slice_lanes / kMaxWaveSize;
  const int groups = kMaxWaveSize / size;
  const int run = sum_type == Sum::kF64 ? 1 : 4;
  return [=, size = size, blocks = blocks](Wave& wave, const Instruction& inst) {
    const Factors a(wave, inst.operands[1], a_type, per_lane, test_bit(inst.neg_lo, 0));
    const Factors b(wave, inst.operands[2], b_type, per_lane, test_bit(inst.neg_lo, 1));
    // A D of four registers may lie partly over C, which is read first.
    const bool goes_down = inst.operands[0].reg > inst.operands[3].reg;
    const int count = blocks * size / groups;
    for (int lane = 0; lane < kMaxWaveSize; ++lane) {
      for (int step = 0; step < count; ++step) {
        const int index = goes_down ? count - 1 - step : step;
        const int row_of_all = (index / run * groups + lane / size) * run + index % run;
        const int block = row_of_all / size;
        const int a_block = (block & ~low_mask(inst.broadcast_size)) + inst.broadcast_block;
        f64 products = 0;
        for (int slice = 0; slice < kMaxWaveSize; slice += slice_lanes) {
          const int b_lane = patterned_lane(inst.lane_pattern, slice + block * size + lane % size);
          products += dot(a.values[(slice + a_block * size + row_of_all % size) % kMaxWaveSize],
                          b.values[b_lane], per_lane);
        }
        accumulate(wave, inst, sum_type, lane, index, products);
      }
    }
  };
}

// gfx942 spells the number of blocks out, and gfx90a runs the type into the shape.
void add_mfma(OpcodeTable& table, const std::string& type, Element a, Element b, Sum sum,
              std::initializer_list<Shape> shapes) {
  const char* result = sum == Sum::kF64 ? "f64" : sum == Sum::kI32 ? "i32" : "f32";
  for (const Shape& shape : shapes) {
    const std::string side = std::to_string(shape.size) + "x";
    const std::string name =
        std::string("v_mfma_") + result + "_" + side + side + std::to_string(shape.depth);
    const std::string blocks = shape.blocks > 1 ? "_" + std::to_string(shape.blocks) + "b" : "";
    const std::string spelling = target().minor == 0 ? type : blocks + "_" + type;
    table.add(name + spelling, mfma(shape, a, b, sum));
  }
}

void add_mfmas(OpcodeTable& table) {
  const auto add_floats = [&](const std::string& type, Element element, int per_lane) {
    const int n = per_lane;
    add_mfma(table, type, element, element, Sum::kF32,
             {{32, n, 2}, {16, n, 4}, {4, n, 16}, {32, 2 * n}, {16, 4 * n}});
  };
  add_floats("f32", kF32, 1);
  add_floats("f16", kF16, 4);
  add_mfma(table, "f64", kF64, kF64, Sum::kF64, {{16, 4}});
  add_mfma(table, "i8", kI8, kI8, Sum::kI32, {{32, 4, 2}, {16, 4, 4}, {4, 4, 16}});
  if (target().minor == 0) {
    add_floats("bf16", kBf16, 2);
    add_floats("bf16_1k", kBf16, 4);
    add_mfma(table, "i8", kI8, kI8, Sum::kI32, {{32, 8}, {16, 16}});
    return;
  }
  add_floats("bf16", kBf16, 4);
  add_mfma(table, "xf32", kXf32, kXf32, Sum::kF32, {{32, 4}, {16, 8}});
  add_mfma(table, "i8", kI8, kI8, Sum::kI32, {{32, 16}, {16, 32}});
  const std::pair<std::string, Element> bytes[] = {{"fp8", kFp8}, {"bf8", kBf8}};
  for (const auto& [a_name, a] : bytes) {
    for (const auto& [b_name, b] : bytes) {
      add_mfma(table, a_name + "_" + b_name, a, b, Sum::kF32, {{32, 16}, {16, 32}});
    }
  }
}

constexpr int kWmmaSize = 16;

// In each group of 16 lanes, lane i has row i of A and column i of B. A lane of D has one column,
// whose rows are dealt to the groups in turn. The manual wants the same A and B in every group, but
// rocWMMA orders their terms differently, and so shows that each group works with its own. For
// integers, neg_lo means "signed".
void add_wmma(OpcodeTable& table, const std::string& types, Element plain, Element flagged,
              Sum sum_type) {
  const auto handler = [=](Wave& wave, const Instruction& inst) {
    if (sum_type != Sum::kI32 && (inst.neg_lo || inst.neg_hi)) {
      throw Fault("unimplemented negation in WMMA");
    }
    const auto factors = [&](int source) {
      const Element type = test_bit(inst.neg_lo, source) ? flagged : plain;
      return Factors(wave, inst.operands[source + 1], type, kWmmaSize, false);
    };
    const Factors a = factors(0), b = factors(1);
    const int groups = wave.size / kWmmaSize;
    for (int lane = 0; lane < wave.size; ++lane) {
      const int group = lane / kWmmaSize;
      for (int index = 0; index < kWmmaSize / groups; ++index) {
        const f64* row = a.values[group * kWmmaSize + index * groups + group];
        accumulate(wave, inst, sum_type, lane, index, dot(row, b.values[lane], kWmmaSize));
      }
    }
  };
  const size_t split = types.find('_');
  Opcode& opcode =
      table.add("v_wmma_" + types.substr(0, split) + "_16x16x16" + types.substr(split), handler);
  opcode.selects_own_halves = true;
  opcode.can_clamp = sum_type == Sum::kI32;
}

}  // namespace

void add_matrix_ops(OpcodeTable& table) {
  add_mfmas(table);
  add_wmma(table, "f32_f16", kF16, kF16, Sum::kF32);
  add_wmma(table, "f16_f16", kF16, kF16, Sum::kF16);
  add_wmma(table, "f32_bf16", kBf16, kBf16, Sum::kF32);
  add_wmma(table, "bf16_bf16", kBf16, kBf16, Sum::kBf16);
  add_wmma(table, "i32_iu8", kU8, kI8, Sum::kI32);
  add_wmma(table, "i32_iu4", kU4, kI4, Sum::kI32);
}

}  // namespace sim
