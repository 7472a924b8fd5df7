#pragma once

#include "formats/files/raw_array.hpp"

namespace clustcmp {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
/// Enough for the header of any array that we read.
inline constexpr std::size_t npy_header_bytes = 1 << 14;

struct NpyArray {
  ArrayHeader header;
  std::uint64_t data_offset = 0;
  bool is_fortran = false;

  /// Throws Error if an npy file of that size is too short for it.
  void check_fits(std::uint64_t bytes) const { check_holds(header, bytes - std::min(bytes, data_offset)); }
  /// `place` is where the npy file starts.
  [[nodiscard]] ColumnPtr column(RawPlace place) const;
};

/// `start` is an npy file's first bytes. Throws Error if they are damaged, or the array is past a limit.
[[nodiscard]] NpyArray read_npy_header(std::string_view start, const std::string& description);

}  // namespace clustcmp
