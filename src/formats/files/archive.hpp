#pragma once

#include <memory>
#include <optional>

#include "formats/files/input_files.hpp"

struct archive;

namespace clustcmp {

[[nodiscard]] inline bool is_zip(std::string_view start) { return start.starts_with("PK\3\4"); }

/// The files in a zip archive, or the one that bzip2, xz or Zstandard has packed. Failures throw Error.
class Archive {
 public:
  struct Member {
    std::string name;
    std::uint64_t size = UINT64_MAX;          // if it is known
    std::optional<std::uint64_t> place = {};  // in the file, if it is not compressed
  };

  /// The file must outlive it, and nothing else may have moved its descriptor.
  Archive(const InputFile& file, bool is_zipped);

  /// Passes over directories, and what macOS adds.
  [[nodiscard]] std::optional<Member> next();
  /// Fills `bytes` from the member, up to its end, and returns how many. Its checksum is checked at the end.
  [[nodiscard]] std::size_t read(std::span<char> bytes);
  /// How far into the file it has come.
  [[nodiscard]] std::uint64_t position() const;

 private:
  std::int64_t checked(std::int64_t status) const;

  const InputFile& file_;
  std::unique_ptr<archive, int (*)(archive*)> stream_;
};

}  // namespace clustcmp
