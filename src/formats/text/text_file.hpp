#pragma once

#include <map>
#include <memory>

#include "formats/text/unpack.hpp"

namespace clustcmp {

inline constexpr std::size_t max_line_bytes = std::size_t{64} << 20;

/// An open file's plain text, which threads can read at any place.
class TextFile {
 public:
  /// The text is these bytes of `file`.
  TextFile(std::string name, std::shared_ptr<const InputFile> file, Range bytes);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The text's length, without a byte-order mark and without the blank lines at its end.
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }

  void read(std::uint64_t offset, std::span<char> bytes) const;
  /// Up to `count` bytes.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
  /// Where the line that holds `offset` is over. If that is past `limit`, it may return `limit`.
  [[nodiscard]] std::uint64_t after_line(std::uint64_t offset, std::uint64_t limit) const;
  /// The same, but throws Error if the line goes on for max_line_bytes.
  [[nodiscard]] std::uint64_t after_line(std::uint64_t offset) const;

  /// Throws Error, naming the line that holds `offset`.
  [[noreturn]] void fail(std::uint64_t offset, std::string_view problem) const;
  [[noreturn]] void fail_too_long(std::uint64_t offset) const;

 private:
  std::string name_;
  std::shared_ptr<const InputFile> file_;
  Range bytes_;
};

/// The files of one table, which threads may open as often as they like. A pipe or a packed file is copied as
/// plain text when it is first opened.
class TextFiles {
 public:
  TextFiles(std::vector<std::filesystem::path> paths, InputFiles& inputs)
      : paths_(std::move(paths)), inputs_(inputs) {}

  [[nodiscard]] std::size_t size() const { return paths_.size(); }
  [[nodiscard]] const std::string& name(std::size_t file) const { return paths_[file].native(); }
  [[nodiscard]] std::string description() const {
    return size() == 1 ? name(0) : name(0) + " to " + name(size() - 1);
  }
  [[nodiscard]] TextFile open(std::size_t file) const;
  /// True if opening it has made a copy.
  [[nodiscard]] bool is_copy(std::size_t file) const {
    const std::scoped_lock lock(mutex_);
    return copies_.contains(file);
  }

 private:
  struct Copy {
    std::shared_ptr<Spool> spool;
    Range bytes;
  };

  [[nodiscard]] Copy unpacked(const InputFile& file) const;
  [[nodiscard]] Copy piped(const std::string& path) const;

  std::vector<std::filesystem::path> paths_;
  InputFiles& inputs_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<Spool> spool_;  // one for all packed files, as there may be thousands
  mutable std::map<std::size_t, Copy> copies_;
};

}  // namespace clustcmp
