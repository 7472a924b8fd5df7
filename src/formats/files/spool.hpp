#pragma once

#include <functional>

#include "clustcmp/core/base/range.hpp"
#include "formats/files/input_files.hpp"

namespace clustcmp {

inline constexpr std::size_t spooled_bytes = std::size_t{256} << 10;

/// A file in TMPDIR that has no name there, so that it is gone however the program ends. One thread at a
/// time may append to it, and any may read it.
class Spool {
 public:
  /// Fills the start of a buffer and returns how much, which is 0 at the end.
  using Read = std::function<std::size_t(std::span<char>)>;

  Spool();

  [[nodiscard]] const InputFile& file() const { return file_; }
  /// Appends what `read` gives, and returns where that is.
  Range append(const Read& read);

 private:
  InputFile file_;
};

}  // namespace clustcmp
