// Images: what lies behind a texture or a surface object.
#pragma once

#include <array>

#include "base.h"

namespace sim {

// Four channels, each the bits of a float or an integer.
using Texel = std::array<u32, 4>;
using Position = std::array<i64, 3>;

struct TexelFormat {
  enum Kind { kSigned, kUnsigned, kFloat };

  u32 bytes() const { return channels * channel_bytes; }

  Kind kind;
  u32 channels;
  u32 channel_bytes;
  bool reads_as_fraction = false;  // Integers come back as floats between -1 or 0 and 1.
};

// Rows of texels, in order. The hardware's tiling cannot be observed, and is left out.
struct Image {
  bool contains(const Position& position) const;
  u8* address(const Position& position) const;
  // Outside the image a load gives zeroes, and a store does nothing.
  Texel load(const Position& position) const;
  void store(const Position& position, const Texel& texel) const;

  u8* data;
  Position size;  // 1 on the axes that it lacks.
  size_t row_bytes;
  int axes;
  bool is_layered;  // The last axis counts layers, and is never scaled or filtered.
  TexelFormat format;
};

// The words that a kernel passes to image instructions. ROCm's device library reads the named
// fields, so they lie where the hardware has them. The pointer and the tag are the simulator's own.
struct ImageDescriptor {
  static constexpr u32 kTag = 0x1d5c7a7c;

  explicit ImageDescriptor(const Image& image);

  const Image* image;
  u32 last_row;  // From bit 14.
  u32 tag = kTag;
  u32 last_slice;
  u32 unused[3] = {};
  u32 channel_type;
  u32 channel_order;
  u32 width;
  u32 unused_end = 0;
};
static_assert(sizeof(ImageDescriptor) == 12 * sizeof(u32));

struct Sampler {
  enum Edge : u32 { kWrap, kClamp, kMirror, kBorder };  // In the order of HIP's address modes.

  Texel sample(const Image& image, const std::array<f32, 3>& coordinates) const;
  // One channel of the four texels that linear filtering would mix.
  Texel gather(const Image& image, const std::array<f32, 3>& coordinates, int channel) const;

  Edge edge : 15;
  u32 counts_texels : 1;  // Otherwise coordinates run from 0 to 1.
  u32 : 16;
  u32 : 32;
  u32 : 20;
  u32 is_linear : 1;
  u32 : 11;
  u32 : 32;
};
static_assert(sizeof(Sampler) == 4 * sizeof(u32));

}  // namespace sim
