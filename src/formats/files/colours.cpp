#include "formats/files/colours.hpp"

namespace clustcmp {
namespace {

template <class Sample, class Label, std::size_t channels>
void pack_channels(const std::byte* from, std::size_t pixels, bool are_planar, std::byte* to) {
  const auto* samples = reinterpret_cast<const Sample*>(from);
  auto* labels = reinterpret_cast<Label*>(to);
  const std::size_t pixel_step = are_planar ? 1 : channels;
  const std::size_t channel_step = are_planar ? pixels : 1;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    Label label = 0;
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const Sample sample = samples[pixel * pixel_step + channel * channel_step];
      const bool is_alpha = channels % 2 == 0 && channel + 1 == channels;
      label |= Label{is_alpha ? static_cast<Sample>(~sample) : sample} << (8 * sizeof(Sample) * channel);
    }
    labels[pixel] = label;
  }
}

template <class Sample, class Label>
auto packer_of(std::size_t channels) {
  if (channels == 2) return pack_channels<Sample, Label, 2>;
  return channels == 3 ? pack_channels<Sample, Label, 3> : pack_channels<Sample, Label, 4>;
}

}  // namespace

void Colours::to_labels(std::span<const std::byte> samples, bool are_planar,
                        Buffer<std::byte>& labels) const {
  const std::size_t pixels = samples.size() / (channels * sample_bytes);
  labels.resize(pixels * element().size);
  const auto packer = sample_bytes == 1 ? packer_of<std::uint8_t, std::uint32_t>(channels)
                                        : packer_of<std::uint16_t, std::uint64_t>(channels);
  packer(samples.data(), pixels, are_planar, labels.data());
}

}  // namespace clustcmp
