#pragma once

#include "columns/stored_array.hpp"
#include "formats/files/input_files.hpp"

namespace clustcmp {

/// Where elements start that lie in a file as they would in memory.
struct RawPlace {
  InputFiles& inputs;
  std::filesystem::path file;
  std::uint64_t offset = 0;
  std::shared_ptr<const InputFile> copy = nullptr;  // stands in for a file that had to be unpacked

  [[nodiscard]] std::shared_ptr<const InputFile> open() const {
    return copy ? copy : std::make_shared<const InputFile>(inputs.open(file));
  }
};

/// Throws Error if the elements take more than `bytes`.
void check_holds(const ArrayHeader& header, std::uint64_t bytes);

/// Elements in C order. Throws Error if the file is too short for them.
[[nodiscard]] StoredArray contiguous_array(const ArrayHeader& header, const RawPlace& place);
/// The same for Fortran order.
[[nodiscard]] StoredArray fortran_array(const ArrayHeader& header, const RawPlace& place);

}  // namespace clustcmp
