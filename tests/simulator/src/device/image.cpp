#include "device/image.h"

#include <algorithm>
#include <cmath>

#include "device/memory.h"

namespace sim {
namespace {

constexpr int kFractionBits = 8;  // The hardware places a sample to 1/256 of a texel.
constexpr i64 kTexelSteps = 1 << kFractionBits;

u32 widen(u32 bits, const TexelFormat& format) {
  const int width = 8 * format.channel_bytes;
  if (format.kind == TexelFormat::kFloat) {
    return width == 16 ? to_bits(f32(from_bits<f16>(bits))) : bits;
  }
  const bool is_signed = format.kind == TexelFormat::kSigned;
  const i64 value = is_signed ? sign_extend(bits, width) : bits;
  if (!format.reads_as_fraction) return value;
  return to_bits(std::max(f32(value) / low_mask(width - is_signed), -1.0f));
}

// The memory may have been freed since the texture was made.
u8* checked(u8* texel, const TexelFormat& format) {
  device_memory().holder(address_of(texel), format.bytes());
  return texel;
}

i64 within(i64 index, i64 size, Sampler::Edge edge) {
  const auto modulo = [&](i64 period) { return (index % period + period) % period; };
  if (edge == Sampler::kWrap) return modulo(size);
  if (edge == Sampler::kMirror) return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
  return edge == Sampler::kClamp ? std::clamp<i64>(index, 0, size - 1) : index;
}

// The texels around a point: on each axis the two nearest, and the weight of the second.
struct Footprint {
  Footprint(const Image& image, const Sampler& sampler, const std::array<f32, 3>& coordinates,
            bool is_linear) {
    for (int axis = 0; axis < image.axes; ++axis) {
      const i64 size = image.size[axis];
      const f64 given = std::isnan(coordinates[axis]) ? 0 : coordinates[axis];
      const f64 coordinate = std::clamp(given, -1e9, 1e9);
      if (image.is_layered && axis == image.axes - 1) {
        sides[0][axis] = sides[1][axis] = within(std::llrint(coordinate), size, Sampler::kClamp);
        continue;
      }
      const f64 texels = sampler.counts_texels ? coordinate : coordinate * size;
      const i64 steps = std::llrint(texels * kTexelSteps) - (is_linear ? kTexelSteps / 2 : 0);
      for (int side : {0, 1}) {
        sides[side][axis] = within((steps >> kFractionBits) + side, size, sampler.edge);
      }
      weights[axis] = f64(steps & (kTexelSteps - 1)) / kTexelSteps;
    }
  }

  // Each bit of `corner` picks the side on one axis.
  Position position(int corner) const {
    return {sides[corner & 1][0], sides[corner >> 1 & 1][1], sides[corner >> 2][2]};
  }

  f64 weight(int corner) const {
    f64 product = 1;
    for (int axis : {0, 1, 2})
      product *= test_bit(corner, axis) ? weights[axis] : 1 - weights[axis];
    return product;
  }

  Position sides[2] = {};
  f64 weights[3] = {};
};

}  // namespace

bool Image::contains(const Position& position) const {
  for (int axis : {0, 1, 2}) {
    if (position[axis] < 0 || position[axis] >= size[axis]) return false;
  }
  return true;
}

u8* Image::address(const Position& position) const {
  return data + (position[2] * size[1] + position[1]) * row_bytes + position[0] * format.bytes();
}

Texel Image::load(const Position& position) const {
  Texel texel{};
  if (!contains(position)) return texel;
  const bool gives_floats = format.kind == TexelFormat::kFloat || format.reads_as_fraction;
  texel[3] = gives_floats ? to_bits(1.0f) : 1;
  const u8* bytes = checked(address(position), format);
  for (u32 channel = 0; channel < format.channels; ++channel) {
    u32 bits = 0;
    std::memcpy(&bits, bytes + channel * format.channel_bytes, format.channel_bytes);
    texel[channel] = widen(bits, format);
  }
  return texel;
}

void Image::store(const Position& position, const Texel& texel) const {
  if (!contains(position)) return;
  u8* bytes = checked(address(position), format);
  const bool is_half = format.kind == TexelFormat::kFloat && format.channel_bytes == 2;
  for (u32 channel = 0; channel < format.channels; ++channel) {
    const u32 bits = is_half ? to_bits(f16(from_bits<f32>(texel[channel]))) : texel[channel];
    std::memcpy(bytes + channel * format.channel_bytes, &bits, format.channel_bytes);
  }
}

// The two codes are HSA's. HIP's surface functions work out the size of a texel from them.
ImageDescriptor::ImageDescriptor(const Image& image)
    : image(&image),
      last_row((image.size[1] - 1) << 14),
      last_slice(image.size[2] - 1),
      width(image.size[0]) {
  constexpr u32 kTypeOfOneByte[] = {8, 11, 13};  // By kind. Each doubling of the width adds one.
  constexpr u32 kOrderR = 1, kOrderRg = 3, kOrderRgba = 8;
  const TexelFormat& format = image.format;
  channel_type = kTypeOfOneByte[format.kind] + format.channel_bytes / 2;
  channel_order = format.channels == 1 ? kOrderR : format.channels == 2 ? kOrderRg : kOrderRgba;
}

Texel Sampler::sample(const Image& image, const std::array<f32, 3>& coordinates) const {
  const Footprint footprint(image, *this, coordinates, is_linear);
  if (!is_linear) return image.load(footprint.position(0));
  f64 sums[4] = {};
  for (int corner = 0; corner < 8; ++corner) {
    const f64 weight = footprint.weight(corner);
    if (weight == 0) continue;
    const Texel texel = image.load(footprint.position(corner));
    for (int channel = 0; channel < 4; ++channel) {
      sums[channel] += weight * from_bits<f32>(texel[channel]);
    }
  }
  Texel mixed;
  for (int channel = 0; channel < 4; ++channel) mixed[channel] = to_bits(f32(sums[channel]));
  return mixed;
}

Texel Sampler::gather(const Image& image, const std::array<f32, 3>& coordinates,
                      int channel) const {
  const Footprint footprint(image, *this, coordinates, /*is_linear=*/true);
  const auto at = [&](int corner) { return image.load(footprint.position(corner))[channel]; };
  return {at(0b10), at(0b11), at(0b01), at(0b00)};
}

}  // namespace sim
