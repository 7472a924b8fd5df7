#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace clustcmp {

inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20;

/// A file's text, which threads can read at any place. A pipe, gzip or UTF-16 is first copied to a
/// temporary file. Throws Error if it cannot be read.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The text lies between these offsets, past a byte-order mark and before blank lines at the end.
  [[nodiscard]] std::uint64_t begin() const { return begin_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }

  void read(std::uint64_t offset, std::span<char> bytes) const;
  /// Up to `size` bytes.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t size) const;

  /// Where the line that holds `offset` is over. If that is past `limit`, it may return `limit`.
  [[nodiscard]] std::uint64_t after_line(std::uint64_t offset, std::uint64_t limit) const;

  /// Throws Error, naming the line that holds `offset`.
  [[noreturn]] void fail(std::uint64_t offset, std::string_view problem) const;
  [[noreturn]] void fail_too_long(std::uint64_t offset) const;

 private:
  std::string name_;
  std::shared_ptr<const InputFile> file_;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace clustcmp
