#pragma once

#include "columns/stored_array.hpp"
#include "formats/files/input_files.hpp"

namespace clustcmp {

/// Where elements start that lie in a file as they would in memory.
struct RawPlace {
  InputFiles& inputs;
  std::filesystem::path file;
  std::uint64_t offset = 0;
};

/// Elements in C order. Throws Error if the file is too short for them.
[[nodiscard]] StoredArray contiguous_array(const ArrayHeader& header, const RawPlace& place);
/// The same for Fortran order.
[[nodiscard]] StoredArray fortran_array(const ArrayHeader& header, const RawPlace& place);

}  // namespace clustcmp
