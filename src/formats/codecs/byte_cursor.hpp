#pragma once

#include <bit>

#include "formats/codecs/codec.hpp"

namespace clustcmp {

/// Takes fields from the front of a chunk. Throws BadChunk at its end.
class ByteCursor {
 public:
  explicit ByteCursor(std::span<const std::byte> bytes) : rest_(bytes) {}

  [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

  std::span<const std::byte> take(std::size_t count) {
    if (count > rest_.size()) throw BadChunk{"is cut short"};
    const auto taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <class Number>
  Number number(std::endian order) {
    const auto bytes = take(sizeof(Number));
    std::uint64_t value = 0;
    for (std::size_t place = 0; place < sizeof(Number); ++place) {
      const std::byte next = bytes[order == std::endian::big ? place : sizeof(Number) - 1 - place];
      value = value << 8 | std::to_integer<std::uint64_t>(next);
    }
    return static_cast<Number>(value);
  }

 private:
  std::span<const std::byte> rest_;
};

}  // namespace clustcmp
