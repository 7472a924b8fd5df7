#include "io/text/descriptor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "clustcmp/core/error.hpp"

namespace clustcmp {
namespace {

[[noreturn]] void fail_to_read(const std::string& name) {
  throw Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
}

[[noreturn]] void fail_to_copy(const std::string& name) {
  throw Error(fmt::format("cannot write a temporary copy of {}: {}; set TMPDIR to a directory with room",
                          name, std::strerror(errno)));
}

/// Repeats `step(done)`, a read or write, until `size` bytes are done or it does none. Returns -1 on failure.
template <class Step>
ssize_t transfer(std::size_t size, Step step) {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t more = step(done);
    if (more == 0) break;
    if (more < 0 && errno != EINTR) return -1;
    done += std::max<ssize_t>(more, 0);
  }
  return static_cast<ssize_t>(done);
}

/// All the files of a source are open at once, and may be more than the usual 1,024.
void allow_many_files() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur == files.rlim_max) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

Descriptor::Descriptor(const std::filesystem::path& path) : name_(path.string()) {
  allow_many_files();
  number_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (number_ < 0) fail_to_read(name_);
}

Descriptor Descriptor::temporary_for(const Descriptor& original) {
  const char* directory = std::getenv("TMPDIR");
  std::string path = fmt::format("{}/clustcmp-XXXXXX", directory != nullptr ? directory : P_tmpdir);
  const int number = mkostemp(path.data(), O_CLOEXEC);
  if (number < 0) fail_to_copy(original.name_);
  unlink(path.c_str());
  return {number, original.name_};
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(name_, other.name_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::uint64_t Descriptor::size() const {
  struct stat status {};
  if (fstat(number_, &status) != 0) fail_to_read(name_);
  return status.st_size;
}

bool Descriptor::starts_with(std::string_view bytes) const {
  std::string start(bytes.size(), '\0');
  return read_at(0, start) == bytes.size() && start == bytes;
}

std::size_t Descriptor::read_at(std::uint64_t offset, std::span<char> bytes) const {
  const ssize_t size = transfer(bytes.size(), [&](std::size_t done) {
    return pread(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
  });
  if (size < 0) fail_to_read(name_);
  return size;
}

std::size_t Descriptor::read_next(std::span<char> bytes) {
  const ssize_t size = transfer(
      bytes.size(), [&](std::size_t done) { return read(number_, &bytes[done], bytes.size() - done); });
  if (size < 0) fail_to_read(name_);
  return size;
}

void Descriptor::append(std::string_view bytes) {
  const auto step = [&](std::size_t done) { return write(number_, &bytes[done], bytes.size() - done); };
  if (transfer(bytes.size(), step) != std::ssize(bytes)) fail_to_copy(name_);
}

}  // namespace clustcmp
