// The instructions behind textures and surfaces. An image has one level of detail.
#include "device/image.h"
#include "isa/opcodes.h"

namespace sim {
namespace {

// The operands are the data, one or more ranges of coordinates, the image, and perhaps a sampler.
class ImageOperands {
 public:
  ImageOperands(Wave& wave, const Instruction& inst) : wave_(wave), inst_(inst) {
    while (inst.operands.at(descriptor_).kind != Operand::kSgpr) ++descriptor_;
    const u32* words = &wave.sgpr[inst.operands[descriptor_].reg];
    if (words[3] != ImageDescriptor::kTag) throw Fault("not a texture or a surface object");
    image = load<const Image*>(words);
  }

  Sampler sampler() const {
    return load<Sampler>(&wave_.sgpr[inst_.operands.at(descriptor_ + 1).reg]);
  }

  template <class Given, class Result = Given>
  std::array<Result, 3> coordinates(int lane) const {
    std::array<Result, 3> result{};
    for (size_t axis = 0; axis < size_t(image->axes); ++axis) {
      const size_t range = std::min(1 + axis, descriptor_ - 1);
      const int reg = inst_.operands[range].reg + (1 + axis - range);
      result[axis] = from_bits<Given>(wave_.vgpr[reg][lane]);
    }
    return result;
  }

  // The wanted channels fill adjacent registers.
  void write(int lane, const Texel& texel, u8 channels) const {
    int reg = inst_.operands[0].reg;
    for (int channel : Lanes(channels)) wave_.vgpr[reg++][lane] = texel[channel];
  }

  Texel read(int lane) const {
    Texel texel{};
    int reg = inst_.operands[0].reg;
    for (int channel : Lanes(inst_.channels)) texel[channel] = wave_.vgpr[reg++][lane];
    return texel;
  }

  const Image* image;

 private:
  Wave& wave_;
  const Instruction& inst_;
  size_t descriptor_ = 1;
};

void sample(Wave& wave, const Instruction& inst) {
  const ImageOperands operands(wave, inst);
  for (int lane : wave.active_lanes()) {
    const Texel texel = operands.sampler().sample(*operands.image, operands.coordinates<f32>(lane));
    operands.write(lane, texel, inst.channels);
  }
}

void gather(Wave& wave, const Instruction& inst) {
  const ImageOperands operands(wave, inst);
  const int channel = *Lanes(inst.channels);
  for (int lane : wave.active_lanes()) {
    const auto point = operands.coordinates<f32>(lane);
    operands.write(lane, operands.sampler().gather(*operands.image, point, channel), 0xf);
  }
}

void load_texel(Wave& wave, const Instruction& inst, u8 channels) {
  const ImageOperands operands(wave, inst);
  for (int lane : wave.active_lanes()) {
    operands.write(lane, operands.image->load(operands.coordinates<i32, i64>(lane)), channels);
  }
}

void store_texel(Wave& wave, const Instruction& inst) {
  const ImageOperands operands(wave, inst);
  for (int lane : wave.active_lanes()) {
    operands.image->store(operands.coordinates<i32, i64>(lane), operands.read(lane));
  }
}

}  // namespace

void add_image_ops(OpcodeTable& table) {
  table.add("image_sample", sample);
  table.add("image_sample_lz", sample);
  table.add("image_gather4_lz", gather);
  table.add("image_load",
            [](Wave& wave, const Instruction& inst) { load_texel(wave, inst, inst.channels); });
  table.add("image_store", store_texel);
  // tex1Dfetch.
  for (int count : {1, 2, 3, 4}) {
    const auto fetch = [=](Wave& wave, const Instruction& inst) {
      if (!inst.has_index || inst.has_offset || inst.offset) {
        throw Fault("unimplemented addressing of a formatted buffer");
      }
      load_texel(wave, inst, low_mask(count));
    };
    table.add("buffer_load_format" + std::to_string(count), fetch);
  }
}

}  // namespace sim
