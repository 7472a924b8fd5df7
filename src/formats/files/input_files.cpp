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

FileStamp stamp_of(int descriptor, const char* path) {
  struct stat status {};
  if (fstatat(descriptor, path, &status, AT_EMPTY_PATH) != 0) return {};
  return {status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

/// Never 0.
std::uint32_t digest_of(const FileStamp& stamp) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(&stamp), sizeof stamp}) | 1;
}

/// A time in the future only shows that the file comes from a machine with another clock.
bool is_written_since(const FileStamp& stamp, std::chrono::system_clock::time_point start) {
  using Seconds = std::chrono::duration<long double>;
  const Seconds written = Seconds(stamp.seconds) + std::chrono::nanoseconds(stamp.nanoseconds);
  return written > start.time_since_epoch() && written <= std::chrono::system_clock::now().time_since_epoch();
}

}  // namespace

void throw_changed(const std::string& path) {
  throw Error(path + " changed while it was being read; compare it again when nothing is writing it");
}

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

std::optional<InputFile> FileSeries::open(std::uint64_t number) {
  const std::filesystem::path path = directory_ / name_(number);
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  // A link that leads nowhere is data that was not fetched, and not an absent file.
  if (descriptor < 0 && (errno != ENOENT || std::filesystem::is_symlink(path))) throw_unreadable(path);
  std::optional<InputFile> file;
  if (descriptor >= 0) file.emplace(path, descriptor);
  const FileStamp stamp = file ? stamp_of(descriptor, "") : FileStamp();
  if (is_written_since(stamp, run_start_)) throw_changed(path);
  const std::scoped_lock lock(mutex_);
  std::uint32_t& known = pages_[number / page_files][number % page_files];
  if (known == 0) known = digest_of(stamp);
  if (known != digest_of(stamp)) throw_changed(path);
  return file;
}

void FileSeries::check_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [page, digests] : pages_) {
    for (std::size_t place = 0; place < page_files; ++place) {
      if (digests[place] == 0) continue;
      const std::string path = directory_.native() + '/' + name_(page * page_files + place);
      if (digest_of(stamp_of(AT_FDCWD, path.c_str())) != digests[place]) throw_changed(path);
    }
  }
}

void InputFiles::check(const std::string& path, const FileStamp& stamp) {
  const std::scoped_lock lock(mutex_);
  if (stamps_.try_emplace(path, stamp).first->second != stamp) throw_changed(path);
}

InputFile InputFiles::open(const std::filesystem::path& path) {
  InputFile file(path);
  check(path.native(), stamp_of(file.descriptor(), ""));
  return file;
}

InputFile InputFiles::open_stream(const std::filesystem::path& path) {
  const FileStamp stamp = stamp_of(AT_FDCWD, path.c_str());
  if (const std::scoped_lock lock(mutex_); !streams_.emplace(stamp.device, stamp.inode).second)
    throw Error(path.string() + " is a pipe, and this run reads it more than once; save it to a file first");
  return InputFile(path);
}

FileStamp InputFiles::check(const std::filesystem::path& path) {
  const FileStamp stamp = stamp_of(AT_FDCWD, path.c_str());
  check(path.native(), stamp);
  return stamp;
}

void InputFiles::check_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [path, stamp] : stamps_) {
    if (stamp_of(AT_FDCWD, path.c_str()) != stamp) throw_changed(path);
  }
  for (auto& [directory, series] : series_) series.check_all();
}

FileSeries& InputFiles::series(const std::filesystem::path& directory, const FileSeries::Namer& name) {
  claim(directory);
  const std::scoped_lock lock(mutex_);
  return series_.try_emplace(directory.native(), directory, name, start_).first->second;
}

void InputFiles::claim(const std::filesystem::path& directory) {
  const std::scoped_lock lock(mutex_);
  claimed_.insert(std::filesystem::canonical(directory));
}

bool InputFiles::holds(const std::filesystem::path& path) const {
  const FileStamp sought = stamp_of(AT_FDCWD, path.c_str());
  const std::scoped_lock lock(mutex_);
  // A link is in one directory, and what it leads to may be in another.
  const std::filesystem::path whole = std::filesystem::absolute(path);
  for (const std::filesystem::path& start : {whole, whole.parent_path()}) {
    for (auto above = std::filesystem::weakly_canonical(start); above.has_relative_path();
         above = above.parent_path()) {
      if (claimed_.contains(above)) return true;
    }
  }
  return sought != FileStamp() && std::ranges::any_of(stamps_, [&](const auto& known) {
           return known.second.device == sought.device && known.second.inode == sought.inode;
         });
}

bool is_stream(const std::filesystem::path& path) {
  std::error_code found_when_read;
  return std::filesystem::is_other(path, found_when_read);
}

}  // namespace clustcmp
