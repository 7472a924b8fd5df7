#pragma once

#include <functional>
#include <memory>

#include "clustcmp/core/base/range.hpp"
#include "formats/files/input_files.hpp"

namespace clustcmp {

/// True if a file that starts so is compressed or is UTF-16.
[[nodiscard]] bool is_packed(std::string_view start);

/// A file in TMPDIR that has no name there, so that it is gone however the program ends. One thread at a
/// time may append to it, and any may read it.
class Spool {
 public:
  /// Fills the start of a buffer and returns how much, which is 0 at the end.
  using Read = std::function<std::size_t(std::span<char>)>;

  Spool();

  [[nodiscard]] const InputFile& file() const { return file_; }
  /// Appends what `read` gives, and returns where that is. `name` is its file's, for messages.
  Range append(const std::string& name, const Read& read);

 private:
  InputFile file_;
};

/// Appends the plain text of a packed file to `spool`, and returns where it is.
[[nodiscard]] Range unpack(const InputFile& file, Spool& spool);

}  // namespace clustcmp
