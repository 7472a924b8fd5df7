#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>

namespace clustcmp {

/// An open regular file, which threads may read at the same time. Failures throw Error.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  /// Takes over a descriptor.
  InputFile(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  InputFile(InputFile&& other) noexcept;
  InputFile& operator=(InputFile&&) = delete;
  ~InputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// Hands over the descriptor.
  [[nodiscard]] int release() && { return std::exchange(descriptor_, -1); }
  [[nodiscard]] std::uint64_t size() const;
  /// Fills all of `bytes`.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  /// `count` bytes, or fewer at the end of the file.
  [[nodiscard]] std::string text_at(std::uint64_t offset, std::size_t count) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
};

/// The files that one run reads. Readers open a file many times, so one that was replaced or overwritten
/// would give a mixture. This notes each file's identity, size and time when it is first seen, and throws
/// Error when they differ later. Threads may share it.
class InputFiles {
 public:
  [[nodiscard]] InputFile open(const std::filesystem::path& path);
  /// For a file that a library has just opened by itself.
  void check(const std::filesystem::path& path);
  void check_all();
  /// Runs a step that reads. If it fails and a file has changed, that is reported as the cause.
  void guard(const std::function<void()>& step);
  /// True if `path` is one of the files, under any name.
  [[nodiscard]] bool holds(const std::filesystem::path& path) const;

 private:
  struct Stamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;
    bool operator==(const Stamp&) const = default;
  };

  /// All zeros if there is no such file.
  [[nodiscard]] static Stamp stamp_of(int descriptor, const char* path);
  void check(const std::string& path, const Stamp& stamp);

  mutable std::mutex mutex_;
  std::unordered_map<std::string, Stamp> stamps_;
};

/// True for a pipe or a device, which only one process can read, and only once.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

}  // namespace clustcmp
