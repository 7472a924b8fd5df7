#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>
#include <vector>

namespace clustcmp {

/// A file or directory that is written under a temporary name beside its own, and renamed when whole.
/// Unless it is committed, what was written is removed and an earlier output stays as it was.
class OutputFile {
 public:
  /// Follows a link. Throws Error if the path is a device, a pipe or where we print: a rename would lose it.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Where to write. The name starts with a dot and ends in ".partial".
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }
  /// Keeps an earlier output's permissions. A directory replaces a directory, with all that is in it.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
};

[[noreturn]] void throw_unwritable(const std::filesystem::path& path, std::string_view reason);

/// Throws UsageError unless the name has one of the extensions, in any case, or none.
void check_extension(const std::string& option, const std::filesystem::path& path,
                     const std::vector<std::string>& extensions);

/// Throws Error if one of the outputs cannot be created, or two of them are the same file.
void check_writable(const std::vector<std::filesystem::path>& outputs);

/// For a process about to end: removes all unfinished outputs, and lets none start or finish after it.
void abandon_outputs();

/// True for the temporary name of an output, which readers pass over.
[[nodiscard]] bool is_temporary(const std::filesystem::path& path);

/// Writes a whole text file through an OutputFile.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

inline void write_text(const std::filesystem::path& path, const std::string& text) {
  write_file(path, [&](std::ostream& out) { out << text; });
}

}  // namespace clustcmp
