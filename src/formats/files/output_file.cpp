#include "formats/files/output_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "clustcmp/core/base/error.hpp"
#include "formats/names.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

std::mutex unfinished_mutex;
std::set<fs::path> unfinished;

fs::path temporary_beside(const fs::path& path) {
  constexpr std::size_t longest_stem = 200;  // leaves room within a file name's 255 bytes
  return path.parent_path() / fmt::format(".{}.{:08x}.partial",
                                          path.filename().string().substr(0, longest_stem),
                                          std::random_device()());
}

void discard(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

/// rename() does not replace a directory that holds files, so that one steps aside first.
void replace_directory(const fs::path& path, const fs::path& with) {
  const fs::path earlier = temporary_beside(path);
  fs::rename(path, earlier);
  try {
    fs::rename(with, path);
  } catch (const fs::filesystem_error&) {
    fs::rename(earlier, path);
    throw;
  }
  discard(earlier);
}

}  // namespace

void throw_unwritable(const fs::path& path, std::string_view reason) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), reason));
}

OutputFile::OutputFile(const fs::path& path) {
  try {
    if (fs::is_other(path)) throw_unwritable(path, "it is a device or a pipe, not a file");
    for (const char* stream : {"/dev/stdout", "/dev/stderr"}) {
      std::error_code not_a_file;
      if (fs::equivalent(path, stream, not_a_file))
        throw_unwritable(path, fmt::format("{} goes to it", stream));
    }
    path_ = fs::is_symlink(path) ? fs::weakly_canonical(path) : path;
  } catch (const fs::filesystem_error& error) {
    throw_unwritable(path, error.code().message());
  }
  temporary_ = temporary_beside(path_);
  const std::scoped_lock lock(unfinished_mutex);
  unfinished.insert(temporary_);
}

OutputFile::~OutputFile() {
  discard(temporary_);
  const std::scoped_lock lock(unfinished_mutex);
  unfinished.erase(temporary_);
}

void OutputFile::commit() {
  const std::scoped_lock lock(unfinished_mutex);
  try {
    if (const fs::file_status earlier = fs::status(path_); earlier.type() == fs::status(temporary_).type()) {
      std::error_code unsupported;
      fs::permissions(temporary_, earlier.permissions(), unsupported);
    }
    if (fs::is_directory(temporary_) && fs::is_directory(path_)) return replace_directory(path_, temporary_);
    fs::rename(temporary_, path_);
  } catch (const fs::filesystem_error& error) {
    throw_unwritable(path_, error.code().message());
  }
}

void check_extension(const std::string& option, const std::filesystem::path& path,
                     const std::vector<std::string>& extensions) {
  const auto is_it = [&](const std::string& extension) {
    return same_name(extension, path.extension().native());
  };
  if (!path.has_extension() || std::ranges::any_of(extensions, is_it)) return;
  throw UsageError(fmt::format("{} cannot write '{}': end its name in {}", option, path.string(),
                               fmt::join(extensions, " or ")));
}

void check_writable(const std::vector<fs::path>& outputs) {
  std::set<fs::path> places;
  for (const fs::path& output : outputs) {
    const OutputFile trial(output);
    if (!output.has_filename() || fs::is_directory(output))
      throw_unwritable(output, "it is a directory; name a file");
    if (!std::ofstream(trial.temporary())) throw_unwritable(output, std::strerror(errno));
    if (!places.insert(fs::weakly_canonical(fs::absolute(output))).second)
      throw_unwritable(output, "two outputs have this name; choose another for one");
  }
}

void abandon_outputs() {
  unfinished_mutex.lock();
  for (const fs::path& temporary : unfinished) discard(temporary);
}

bool is_temporary(const fs::path& path) { return path.extension() == ".partial"; }

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  OutputFile output(path);
  std::ofstream stream(output.temporary(), std::ios::binary);
  if (stream) write(stream);
  if (stream) stream.close();
  if (!stream) throw_unwritable(path, std::strerror(errno));
  output.commit();
}

}  // namespace clustcmp
