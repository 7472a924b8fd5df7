#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace clustcmp {

/// An open file. Each call throws Error, with the file's name, if it fails.
class Descriptor {
 public:
  /// Opens `path` for reading.
  explicit Descriptor(const std::filesystem::path& path);
  /// An empty file with no name, in the temporary directory, that stands for `original`.
  [[nodiscard]] static Descriptor temporary_for(const Descriptor& original);
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] bool starts_with(std::string_view bytes) const;

  /// Fills as much of `bytes` as the file holds from `offset` on, and returns how much that is.
  std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const;
  /// The same from where the last call ended, as a pipe needs.
  std::size_t read_next(std::span<char> bytes);
  void append(std::string_view bytes);

 private:
  Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}

  int number_;
  std::string name_;
};

}  // namespace clustcmp
