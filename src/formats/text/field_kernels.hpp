#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace clustcmp {

/// The kernel reads and writes in steps of this many bytes or places.
inline constexpr std::size_t field_step = 64;

struct FieldCounts {
  std::size_t fields = 0;
  std::size_t lines = 0;
};

/// Writes the place after each separator and line feed outside quotes to `starts`, which has room for
/// `size + field_step`. The text is padded with spaces to a whole step. Returns nothing for text that needs
/// more care: a lone carriage return, a NUL, or a quote that is not the first or last byte of its field.
[[nodiscard]] std::optional<FieldCounts> find_fields(const char* text, std::size_t size, char separator,
                                                     std::uint32_t* starts);

}  // namespace clustcmp
