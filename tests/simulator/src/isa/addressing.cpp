#include "isa/addressing.h"

namespace sim {
namespace {

// The four SGPRs that describe a buffer.
struct BufferResource {
  // How the end of the buffer is found. gfx9 has no field for it, and goes by the stride.
  enum Bounds { kIndexAndStride, kIndex, kNone, kBytes };

  u64 base() const { return bit_field(base_and_stride, 0, 48); }
  u32 stride() const { return bit_field(base_and_stride, 48, 14); }
  bool is_swizzled() const { return test_bit(base_and_stride, 63) || test_bit(flags, 23); }

  Bounds bounds(const Instruction& inst) const {
    if (target().major > 9) return Bounds(bit_field(flags, 28, 2));
    return stride() != 0 && inst.has_index ? kIndex : kBytes;
  }

  u64 base_and_stride;
  u32 records;
  u32 flags;
};

}  // namespace

Addresses::Addresses(const Wave& wave, const Instruction& inst, Space space, size_t vector,
                     size_t scalars) {
  const auto from_pointers = [&] {
    const Source<u64> pointer(wave, inst.operands[vector]);
    const u64 offset = inst.offset;
    for_lane_groups(wave.exec(), [&](size_t lane) { flat[lane] = pointer[lane] + offset; });
  };
  // The sum of the register and `addend` wraps at 32 bits.
  const auto from_offsets = [&](u64 base, u32 addend) {
    const Source<u32> offset(wave, inst.operands[vector]);
    for_lane_groups(wave.exec(), [&](size_t lane) { flat[lane] = base + (offset[lane] + addend); });
  };
  if (space == Space::kFlat) {
    from_pointers();
  } else if (space == Space::kLds) {
    from_offsets(kLdsAperture, inst.offset);
    is_bounded = wave.may_overrun_lds;
    const u64 end = wave.lds.start + wave.lds.size;
    if (is_bounded)
      for_lane_groups(wave.exec(), [&](size_t lane) { room[lane] = end - flat[lane]; });
  } else if (const Operand& scalar = inst.operands[scalars]; space == Space::kScratch) {
    from_offsets(kScratchAperture, inst.offset + wave.read<u32>(scalar));
  } else if (space == Space::kGlobal) {
    scalar.kind == Operand::kOff ? from_pointers()
                                 : from_offsets(wave.read<u64>(scalar) + inst.offset, 0);
  } else if (wave.sgpr[scalar.reg + 3] == kScratchResourceTag) {
    // The scalar offset is the stack pointer, which counts the bytes of all lanes together.
    const u32 stack = wave.read<u32>(inst.operands[scalars + 1]) / wave.size;
    from_offsets(kScratchAperture, inst.offset + stack);
  } else {
    in_buffer(wave, inst, vector, scalars);
  }
}

void Addresses::in_buffer(const Wave& wave, const Instruction& inst, size_t vector,
                          size_t scalars) {
  constexpr i64 kEndless = std::numeric_limits<u32>::max();
  const auto buffer = load<BufferResource>(&wave.sgpr[inst.operands[scalars].reg]);
  if (buffer.is_swizzled()) throw Fault("unimplemented swizzled buffer");
  const BufferResource::Bounds bounds = buffer.bounds(inst);
  const i64 scalar_offset = wave.read<u32>(inst.operands[scalars + 1]);
  const Wave::Vgpr* regs = &wave.vgpr[inst.operands[vector].reg];
  is_bounded = true;
  flat.fill(0);
  room.fill(0);
  for (int lane : wave.active_lanes()) {
    const u64 index = inst.has_index ? regs[0][lane] : 0;
    const i64 offset = inst.offset + (inst.has_offset ? regs[inst.has_index][lane] : 0);
    flat[lane] = buffer.base() + scalar_offset + index * buffer.stride() + offset;
    if (bounds == BufferResource::kBytes) {
      room[lane] = buffer.records - scalar_offset - offset;
    } else if (bounds == BufferResource::kNone ? buffer.records != 0 : index < buffer.records) {
      room[lane] = bounds == BufferResource::kIndexAndStride ? buffer.stride() - offset : kEndless;
    }
  }
}

Places::Places(Wave& wave, const Addresses& addresses, u64 offset, u32 size) : lanes(wave.exec()) {
  if (addresses.is_bounded) {
    const i64 end = offset + size;
    lanes = lanes_where(lanes, [&](size_t lane) { return addresses.room[lane] >= end; });
  }
  if (lanes == 0) return;
  // The lanes of a wave mostly share an allocation.
  const Window window = wave.window(addresses.flat[*Lanes(lanes)] + offset, size);
  const u64 last = window.size - size;
  const u64 elsewhere = lanes_where(lanes, [&](size_t lane) {
    bytes[lane] = window.at(addresses.flat[lane] + offset, lane);
    return addresses.flat[lane] + offset - window.start > last;
  });
  for (int lane : Lanes(elsewhere)) {
    bytes[lane] = wave.access(lane, addresses.flat[lane] + offset, size);
  }
}

}  // namespace sim
