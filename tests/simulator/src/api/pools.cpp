// Memory pools, and allocating in a stream's order. A pool keeps no memory back, so that every
// piece has bounds of its own and starts poisoned.
#include <algorithm>
#include <map>

#include "api/allocation.h"
#include "api/streams.h"

using namespace sim;

struct ihipMemPoolHandle_t {
  std::map<hipMemPoolAttr, u64> attributes = {{hipMemPoolReuseFollowEventDependencies, 1},
                                              {hipMemPoolReuseAllowOpportunistic, 1},
                                              {hipMemPoolReuseAllowInternalDependencies, 1}};

  void count(i64 bytes) {
    const u64 used = attributes[hipMemPoolAttrUsedMemCurrent] += bytes;
    attributes[hipMemPoolAttrReservedMemCurrent] = used;
    for (hipMemPoolAttr peak : {hipMemPoolAttrUsedMemHigh, hipMemPoolAttrReservedMemHigh}) {
      attributes[peak] = std::max(attributes[peak], used);
    }
  }
};

namespace {

// HIP 5.2 has no names for these.
constexpr auto kAllocationNode = hipGraphNodeType(10);
constexpr auto kFreeNode = hipGraphNodeType(11);

struct Pools {
  struct Piece {
    hipMemPool_t pool;
    size_t bytes;
  };

  // A pool may be destroyed before its pieces are freed, so none is ever deleted.
  std::list<ihipMemPoolHandle_t> all{1};
  const hipMemPool_t first = &all.front();
  hipMemPool_t current = first;
  std::map<void*, Piece> pieces;
};

Pools& pools() { return singleton<Pools>(); }

bool is_flag(hipMemPoolAttr attribute) { return attribute < hipMemPoolAttrReleaseThreshold; }

}  // namespace

void sim::return_to_pool(void* pointer) {
  if (const auto piece = pools().pieces.extract(pointer)) {
    piece.mapped().pool->count(-piece.mapped().bytes);
  }
}

// A graph's allocation has one address for all its launches, so it is made during the capture.
hipError_t hipMallocFromPoolAsync(void** pointer, size_t size, hipMemPool_t pool,
                                  hipStream_t stream) {
  return stream_call(stream, [&] {
    require(pointer && pool);
    *pointer = allocate_memory(size, MemoryKind::kDevice);
    if (*pointer) pools().pieces[*pointer] = {pool, size};
    pool->count(size);
    return Work{kAllocationNode, [] {}};
  });
}

hipError_t hipMallocAsync(void** pointer, size_t size, hipStream_t stream) {
  return hipMallocFromPoolAsync(pointer, size, pools().current, stream);
}

// The memory goes with the last copy of the work: at once, or with the last graph that has it.
hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  return stream_call(stream, [&] {
    const Allocation* allocation = device_memory().find(pointer);
    require(!pointer || (allocation && allocation->base == pointer));
    const size_t size = pointer ? allocation->size : 0;
    const std::shared_ptr<void> memory(pointer, [](void* start) {
      return_to_pool(start);
      if (device_memory().find(start)) device_memory().release(start);
    });
    return Work{kFreeNode, [=] { std::fill_n(static_cast<u8*>(memory.get()), size, kPoisonByte); }};
  });
}

hipError_t hipMemPoolCreate(hipMemPool_t* pool, const hipMemPoolProps* properties) {
  return api_call([&] {
    require(pool && properties && properties->allocType == hipMemAllocationTypePinned);
    require(properties->location.type == hipMemLocationTypeDevice && properties->location.id == 0);
    *pool = &pools().all.emplace_back();
  });
}

hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
  return api_call([&] {
    require(pool && pool != pools().first);
    if (pool == pools().current) pools().current = pools().first;
  });
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* pool, int device) {
  return api_call([&] {
    require_device(device);
    output(pool, pools().first);
  });
}

hipError_t hipDeviceGetMemPool(hipMemPool_t* pool, int device) {
  return api_call([&] {
    require_device(device);
    output(pool, pools().current);
  });
}

hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool) {
  return api_call([&] {
    require_device(device);
    require(pool != nullptr);
    pools().current = pool;
  });
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
  return api_call([&] {
    require(pool && value);
    const u64 number = pool->attributes[attribute];
    is_flag(attribute) ? store<int>(value, number) : store(value, number);
  });
}

// A peak can only be reset, and the amounts in use cannot be set.
hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void* value) {
  return api_call([&] {
    require(pool && value);
    require(attribute != hipMemPoolAttrUsedMemCurrent &&
            attribute != hipMemPoolAttrReservedMemCurrent);
    const u64 number = is_flag(attribute) ? load<int>(value) : load<u64>(value);
    require(attribute <= hipMemPoolAttrReleaseThreshold || number == 0);
    pool->attributes[attribute] = number;
    pool->count(0);
  });
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t) {
  return api_call([&] { require(pool != nullptr); });
}
