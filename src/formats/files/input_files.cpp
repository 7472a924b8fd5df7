#include "formats/files/input_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {
namespace {

[[noreturn]] void throw_unreadable(const std::filesystem::path& path) {
  throw Error("cannot read " + path.string() + ": " + std::generic_category().message(errno));
}

[[noreturn]] void throw_changed(const std::string& path) {
  throw Error(path + " changed while it was being read; compare it again when nothing is writing it");
}

}  // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw_unreadable(path_);
}

InputFile::InputFile(InputFile&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

InputFile::~InputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::uint64_t InputFile::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) throw_unreadable(path_);
  return status.st_size;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw_unreadable(path_);
    if (count == 0)
      throw Error(path_.string() + " is truncated: it ends before the data that it should hold");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

std::string InputFile::text_at(std::uint64_t offset, std::size_t count) const {
  const std::uint64_t end = size();
  std::string text(std::min<std::uint64_t>(count, end - std::min(offset, end)), '\0');
  read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

InputFiles::Stamp InputFiles::stamp_of(int descriptor, const char* path) {
  struct stat status {};
  if (fstatat(descriptor, path, &status, AT_EMPTY_PATH) != 0) return {};
  return {status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

void InputFiles::check(const std::string& path, const Stamp& stamp) {
  const std::scoped_lock lock(mutex_);
  if (stamps_.try_emplace(path, stamp).first->second != stamp) throw_changed(path);
}

InputFile InputFiles::open(const std::filesystem::path& path) {
  InputFile file(path);
  check(path.native(), stamp_of(file.descriptor(), ""));
  return file;
}

void InputFiles::check(const std::filesystem::path& path) {
  check(path.native(), stamp_of(AT_FDCWD, path.c_str()));
}

void InputFiles::check_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [path, stamp] : stamps_) {
    if (stamp_of(AT_FDCWD, path.c_str()) != stamp) throw_changed(path);
  }
}

void InputFiles::guard(const std::function<void()>& step) {
  try {
    step();
  } catch (const Error&) {
    check_all();
    throw;
  }
}

bool InputFiles::holds(const std::filesystem::path& path) const {
  const Stamp sought = stamp_of(AT_FDCWD, path.c_str());
  const std::scoped_lock lock(mutex_);
  return sought != Stamp() && std::ranges::any_of(stamps_, [&](const auto& known) {
           return known.second.device == sought.device && known.second.inode == sought.inode;
         });
}

bool is_stream(const std::filesystem::path& path) {
  std::error_code found_when_read;
  return std::filesystem::is_other(path, found_when_read);
}

}  // namespace clustcmp
