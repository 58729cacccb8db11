// Allocating and freeing, for the entry points that share them.
#pragma once

#include "device/memory.h"

namespace sim {

// Null for no bytes.
u8* allocate_memory(size_t size, MemoryKind kind);
// The pointer must be null, or start an allocation of one of these kinds.
void release_memory(void* pointer, std::initializer_list<MemoryKind> kinds);

// Tells the pool that the memory came from, if any, that it is free.
void return_to_pool(void* pointer);

}  // namespace sim
