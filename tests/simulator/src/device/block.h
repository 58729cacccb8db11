// A block of threads: its waves, which take turns, and its shared memory.
#pragma once

#include <memory>

#include "device/launch.h"
#include "isa/wave.h"

namespace sim {

// Executed instructions, for each Unit. An instruction counts once for its whole wave.
using Counts = std::array<u64, kUnitCount>;

class Block {
 public:
  explicit Block(const Launch& launch);

  // Begins the block with this number. A Block that has finished may be started again.
  void start(u64 number);
  // Gives each wave a turn.
  void run_round(Counts& counts);

  bool is_finished() const;
  bool is_at_grid_barrier() const { return any_wave(Wave::kAtGridBarrier); }
  void leave_grid_barrier() { release(Wave::kAtGridBarrier); }

 private:
  void start_wave(Wave& wave, u32 index);
  void take_turn(Wave& wave, Counts& counts);
  bool any_wave(Wave::State state) const;
  void release(Wave::State state);

  const Launch& launch_;
  const KernelDescriptor& descriptor_;
  const std::vector<u32> user_sgprs_;
  Extent id_{};
  std::vector<std::unique_ptr<Wave>> waves_;
  std::vector<u8> lds_;
  std::vector<u8> scratch_;
};

}  // namespace sim
