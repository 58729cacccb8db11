#include "device/block.h"

#include <algorithm>

#include "device/hostcall.h"
#include "isa/opcodes.h"
#include "loader/code_object.h"

namespace sim {
namespace {

// A turn has to end so that a wave which spins on a flag lets the wave that sets it run.
constexpr int kInstructionsPerTurn = 4096;
// Long turns show a missing barrier. ROCm's own kernels are not under test, and rocSOLVER has one
// that counts on its waves keeping pace.
constexpr int kInstructionsPerShortTurn = 8;
constexpr u32 kLdsGranuleBytes = 512;
constexpr int kPackedThreadIdBits = 10;
constexpr u32 kPoisonWord = 0x01010101u * kPoisonByte;

}  // namespace

Block::Block(const Launch& launch)
    : launch_(launch),
      descriptor_(*launch.call.kernel->descriptor),
      user_sgprs_(launch.user_sgprs()),
      lds_(round_up(launch.call.lds_bytes(), kLdsGranuleBytes)) {
  const u32 size = descriptor_.wave_size();
  const u32 lanes = round_up(launch.call.block_size(), size);
  const size_t stack = launch.scratch_bytes_per_lane;
  scratch_.assign(stack * lanes, kPoisonByte);
  // Touching every register of every wave would take longer than most kernels do.
  const int registers = std::clamp<int>(launch.call.kernel->vgpr_count, 3, kFirstAccumulator);
  for (u32 first = 0; first < lanes; first += size) {
    Wave& wave = *waves_.emplace_back(new Wave);
    for (int reg = 0; reg < registers; ++reg) {
      wave.vgpr[reg].fill(kPoisonWord);
      wave.vgpr[kFirstAccumulator + reg].fill(kPoisonWord);
    }
    wave.size = size;
    wave.clock = 0;
    wave.lds = {kLdsAperture, lds_.size(), lds_.data(), 0};
    wave.may_overrun_lds = launch.call.kernel->code->is_rocms;
    wave.scratch = {kScratchAperture, stack, scratch_.data() + first * stack, stack};
  }
}

void Block::start(u64 number) {
  for (int axis : {0, 1, 2}) {
    id_[axis] = number % launch_.call.grid[axis];
    number /= launch_.call.grid[axis];
  }
  std::fill(lds_.begin(), lds_.end(), kPoisonByte);
  for (size_t i = 0; i < waves_.size(); ++i) start_wave(*waves_[i], i);
}

void Block::start_wave(Wave& wave, u32 index) {
  wave.state = Wave::kRunning;
  wave.pc = descriptor_.entry();
  wave.mode = descriptor_.float_mode();
  wave.scc = false;
  wave.indexed_operands = 0;

  wave.sgpr.fill(0);
  std::copy(user_sgprs_.begin(), user_sgprs_.end(), wave.sgpr.begin());
  int next_sgpr = descriptor_.user_sgpr_count();
  for (int axis : {0, 1, 2}) {
    if (descriptor_.wants_block_id(axis)) wave.sgpr[next_sgpr++] = id_[axis];
  }

  const Extent& shape = launch_.call.block;
  const u32 first = index * wave.size;
  wave.set_mask(kExec, low_mask(std::min<u32>(wave.size, launch_.call.block_size() - first)));
  const bool packed = target().packed_thread_ids;
  const int axes = descriptor_.thread_id_axes();
  Extent id{first % shape[0], first / shape[0] % shape[1], first / shape[0] / shape[1]};
  for (int lane : wave.active_lanes()) {
    wave.vgpr[0][lane] = id[0];
    for (int axis = 1; axis < axes; ++axis) {
      if (packed) {
        wave.vgpr[0][lane] |= id[axis] << (axis * kPackedThreadIdBits);
      } else {
        wave.vgpr[axis][lane] = id[axis];
      }
    }
    for (int axis = 0; axis < 3 && ++id[axis] == shape[axis]; ++axis) id[axis] = 0;
  }
}

void Block::run_round(Counts& counts) {
  for (const auto& wave : waves_) take_turn(*wave, counts);
  // A wave that has finished no longer counts at a barrier.
  if (!any_wave(Wave::kRunning) && !is_at_grid_barrier()) release(Wave::kAtBarrier);
}

void Block::take_turn(Wave& wave, Counts& counts) {
  const Kernel& kernel = *launch_.call.kernel;
  const int turn = kernel.code->is_rocms ? kInstructionsPerShortTurn : kInstructionsPerTurn;
  u64 pc = wave.pc;
  if (launch_.uses_heap()) wave.recent = {};  // Another wave may have freed it.
  try {
    for (int i = 0; i < turn && wave.state == Wave::kRunning; ++i) {
      pc = wave.pc;
      const Instruction& inst = kernel.code->instruction_at(pc);
      wave.pc += inst.size;
      ++wave.clock;
      ++counts[inst.unit];
      execute(wave, inst);
    }
    // A wave that has made a hostcall sleeps until it is answered.
    if (wave.state == Wave::kSleeping) {
      if (launch_.uses_hostcall()) hostcall().serve();
      wave.state = Wave::kRunning;
    }
  } catch (const Fault& fault) {
    size_t index = 0;
    while (waves_[index].get() != &wave) ++index;
    throw Fault(std::string(fault.what()) + "\n  in kernel " + kernel.name + ", block (" +
                std::to_string(id_[0]) + ", " + std::to_string(id_[1]) + ", " +
                std::to_string(id_[2]) + "), wave " + std::to_string(index) + "\n  at " +
                kernel.code->describe(pc));
  }
}

bool Block::is_finished() const {
  return std::all_of(waves_.begin(), waves_.end(),
                     [](const auto& wave) { return wave->state == Wave::kFinished; });
}

bool Block::any_wave(Wave::State state) const {
  return std::any_of(waves_.begin(), waves_.end(),
                     [=](const auto& wave) { return wave->state == state; });
}

void Block::release(Wave::State state) {
  for (const auto& wave : waves_) {
    if (wave->state == state) wave->state = Wave::kRunning;
  }
}

}  // namespace sim
