// Arrays: images that own their memory.
#pragma once

#include "api/transfer.h"
#include "device/image.h"

namespace sim {

struct Array {
  Image image;
  hipChannelFormatDesc channels;
  hipExtent extent;  // As it was given, with 0 on the axes that it lacks.
  unsigned flags;
};

// These raise an error for a bad argument.
const Array& array_of(hipArray_const_t handle);
Rows rows_of(hipArray_const_t handle, hipPos origin);  // With x in bytes.
TexelFormat texel_format(const hipChannelFormatDesc& channels);

}  // namespace sim
