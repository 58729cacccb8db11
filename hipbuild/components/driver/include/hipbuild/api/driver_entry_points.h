// Looking a function up by its name. HIP's own way knows only HIP's names and types.
#pragma once

struct hipbuild_entry_point {
  const char* name;
  int since;
  void* address;  // Null if it cannot be served.
};

// Generated, after the functions that it lists. A null name ends the list.
static inline const struct hipbuild_entry_point* hipbuild_entry_points(void);

// `result` is either API's enum: 0 if it was found, 1 if there is none, and 2 if there is one in a
// later version. A program may be built for a newer CUDA than the one claimed, so any will do.
static inline hipError_t hipbuild_find_entry_point(const char* name, void** address, int version,
                                                   uint64_t flags, void* result) {
  const struct hipbuild_entry_point* best = NULL;
  int is_later = 0;
  if (!name || !address) return hipErrorInvalidValue;
  for (const struct hipbuild_entry_point* each = hipbuild_entry_points(); each->name; each++) {
    if (strcmp(each->name, name)) continue;
    if (each->since > version) {
      is_later |= each->address != NULL;
    } else if (!best || each->since > best->since) {
      best = each;
    }
  }
  *address = best ? best->address : NULL;
  const int found = *address ? 0 : !best && is_later ? 2 : 1;
  if (result) memcpy(result, &found, sizeof found);
  return hipSuccess;
}

// These take the place of the runtime API's two, which know of no driver function.
static inline hipError_t hipbuild_entry_point_now(
    const char* name, void** address, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult* result HIPBUILD_DEFAULT(NULL)) {
  return hipbuild_find_entry_point(name, address, HIPBUILD_CUDA_VERSION, flags, result);
}

static inline hipError_t hipbuild_entry_point_by_version(
    const char* name, void** address, unsigned version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult* result HIPBUILD_DEFAULT(NULL)) {
  return hipbuild_find_entry_point(name, address, (int)version, flags, result);
}
