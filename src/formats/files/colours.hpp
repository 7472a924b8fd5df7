#pragma once

#include "columns/elements.hpp"

namespace clustcmp {

/// The most that an image's reader decodes in one piece.
inline constexpr std::uint64_t max_image_piece_bytes = std::uint64_t{1} << 30;

/// Pixels of two to four channels, each of which is one label: red + 256 green + 65536 blue for bytes. Alpha
/// is the top digit, and is counted down from opaque, so that it leaves the labels of an opaque image alone.
struct Colours {
  std::size_t channels = 0;      // if they are even in number, the last is alpha
  std::size_t sample_bytes = 0;  // 1 or 2, in this machine's order

  [[nodiscard]] ElementType element() const {
    return {ElementType::Kind::unsigned_integer, 4 * sample_bytes};
  }
  /// Writes a label for each pixel. With `are_planar` the channels follow each other whole.
  void to_labels(std::span<const std::byte> samples, bool are_planar, Buffer<std::byte>& labels) const;
};

}  // namespace clustcmp
