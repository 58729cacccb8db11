// The parts of hipCUB that are tied to the wave or differ from CUB, read under other names. hipCUB
// goes on using those inside, and the replacements can live in its namespace, where
// `using namespace cub` finds one of each.
#pragma once

#define BFE RocmBFE
#define BFI RocmBFI
#define BlockExchange WaveBlockExchange
#define BlockLoad WaveBlockLoad
#define BlockRadixRankMatch WaveBlockRadixRankMatch
#define BlockReduce WaveBlockReduce
#define BlockScan WaveBlockScan
#define BlockStore WaveBlockStore
#define LaneId WaveLaneId
#define LaneMaskGe WaveLaneMaskGe
#define LaneMaskGt WaveLaneMaskGt
#define LaneMaskLe WaveLaneMaskLe
#define LaneMaskLt WaveLaneMaskLt
#define LoadDirectBlocked RocmLoadDirectBlocked
#define LoadDirectStriped RocmLoadDirectStriped
#define LoadDirectWarpStriped LoadDirectWaveStriped
#define PRMT RocmPRMT
#define ShuffleDown WaveShuffleDown
#define ShuffleUp WaveShuffleUp
#define StoreDirectBlocked RocmStoreDirectBlocked
#define StoreDirectStriped RocmStoreDirectStriped
#define StoreDirectWarpStriped StoreDirectWaveStriped
#define WARP_ALL WaveAll
#define WARP_ANY WaveAny
#define WARP_BALLOT WaveBallot
#define WarpExchange WaveExchange
#define WarpId WaveId
#define WarpLoad WaveLoad
#define WarpMask WaveMask
#define WarpMergeSort WaveMergeSort
#define WarpReduce WaveReduce
#define WarpScan WaveScan
#define WarpStore WaveStore

#include <hipcub/backend/rocprim/block/block_exchange.hpp>
#include <hipcub/backend/rocprim/block/block_load.hpp>
#include <hipcub/backend/rocprim/block/block_radix_rank.hpp>
#include <hipcub/backend/rocprim/block/block_reduce.hpp>
#include <hipcub/backend/rocprim/block/block_scan.hpp>
#include <hipcub/backend/rocprim/block/block_store.hpp>
#include <hipcub/backend/rocprim/thread/thread_operators.hpp>
#include <hipcub/backend/rocprim/util_ptx.hpp>
#include <hipcub/backend/rocprim/util_type.hpp>
#include <hipcub/backend/rocprim/warp/warp_exchange.hpp>
#include <hipcub/backend/rocprim/warp/warp_load.hpp>
#include <hipcub/backend/rocprim/warp/warp_merge_sort.hpp>
#include <hipcub/backend/rocprim/warp/warp_reduce.hpp>
#include <hipcub/backend/rocprim/warp/warp_scan.hpp>
#include <hipcub/backend/rocprim/warp/warp_store.hpp>

#undef BFE
#undef BFI
#undef BlockExchange
#undef BlockLoad
#undef BlockRadixRankMatch
#undef BlockReduce
#undef BlockScan
#undef BlockStore
#undef LaneId
#undef LaneMaskGe
#undef LaneMaskGt
#undef LaneMaskLe
#undef LaneMaskLt
#undef LoadDirectBlocked
#undef LoadDirectStriped
#undef LoadDirectWarpStriped
#undef PRMT
#undef ShuffleDown
#undef ShuffleUp
#undef StoreDirectBlocked
#undef StoreDirectStriped
#undef StoreDirectWarpStriped
#undef WARP_ALL
#undef WARP_ANY
#undef WARP_BALLOT
#undef WarpExchange
#undef WarpId
#undef WarpLoad
#undef WarpMask
#undef WarpMergeSort
#undef WarpReduce
#undef WarpScan
#undef WarpStore
