#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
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

/// What tells that a file has changed. All zeros if there is no such file.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;
  bool operator==(const FileStamp&) const = default;
};

/// The numbered files of one directory, of which there may be millions and any may be absent. As InputFiles
/// does, it throws Error for one that changes, appears or goes, but it keeps only four bytes for each that
/// was asked for. Threads may share it.
class FileSeries {
 public:
  using Namer = std::function<std::string(std::uint64_t number)>;

  FileSeries(std::filesystem::path directory, Namer name, std::chrono::system_clock::time_point run_start)
      : directory_(std::move(directory)), name_(std::move(name)), run_start_(run_start) {}

  [[nodiscard]] std::optional<InputFile> open(std::uint64_t number);
  void check_all();

 private:
  static constexpr std::size_t page_files = 64;
  using Page = std::array<std::uint32_t, page_files>;  // a digest of each file's stamp; 0 if it is not known

  std::filesystem::path directory_;
  Namer name_;
  std::chrono::system_clock::time_point run_start_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Page> pages_;
};

/// The files that one run reads. Readers open a file many times, so one that was replaced or overwritten
/// would give a mixture. This notes each file's identity, size and time when it is first seen, and throws
/// Error when they differ later. Threads may share it.
class InputFiles {
 public:
  [[nodiscard]] InputFile open(const std::filesystem::path& path);
  /// For a pipe. Throws Error the second time, when it would seem empty or wait for ever for a writer.
  [[nodiscard]] InputFile open_stream(const std::filesystem::path& path);
  /// For a file that a library has just opened by itself.
  FileStamp check(const std::filesystem::path& path);
  void check_all();
  /// The series in `directory`, which lasts as long as this does.
  [[nodiscard]] FileSeries& series(const std::filesystem::path& directory, const FileSeries::Namer& name);
  /// Makes all that is or could be in a directory count as an input for `holds`.
  void claim(const std::filesystem::path& directory);
  /// True if `path` is one of the files, under any name, or is in a claimed directory.
  [[nodiscard]] bool holds(const std::filesystem::path& path) const;

 private:
  void check(const std::string& path, const FileStamp& stamp);

  mutable std::mutex mutex_;
  std::unordered_map<std::string, FileStamp> stamps_;
  std::unordered_map<std::string, FileSeries> series_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> streams_;  // the device and inode of each that was opened
  std::set<std::filesystem::path> claimed_;                    // canonical
  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
};

[[noreturn]] void throw_changed(const std::string& path);

/// True for a pipe or a device, which only one process can read, and only once.
[[nodiscard]] bool is_stream(const std::filesystem::path& path);

}  // namespace clustcmp
