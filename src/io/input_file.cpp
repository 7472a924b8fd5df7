#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {
namespace {

std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail(system_reason());
}

InputFile::~InputFile() { close(descriptor_); }

std::uint64_t InputFile::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail(system_reason());
  return status.st_size;
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail(count < 0 ? system_reason() : "it was cut short while it was being read");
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

void InputFile::fail(const std::string& reason) const {
  throw Error("cannot read " + path_.string() + ": " + reason);
}

}  // namespace clustcmp
