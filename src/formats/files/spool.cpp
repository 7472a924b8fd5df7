#include "formats/files/spool.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {
namespace {

[[noreturn]] void throw_unspooled() {
  throw Error(
      fmt::format("cannot write a temporary copy of the input: {}; set TMPDIR to a directory with room",
                  std::strerror(errno)));
}

InputFile nameless_file() {
  const char* directory = std::getenv("TMPDIR");
  std::string path = fmt::format("{}/clustcmp-XXXXXX", directory != nullptr ? directory : P_tmpdir);
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) throw_unspooled();
  unlink(path.c_str());
  return {path, descriptor};
}

}  // namespace

Spool::Spool() : file_(nameless_file()) {}

Range Spool::append(const Read& read) {
  Range added{file_.size(), file_.size()};
  std::string buffer(spooled_bytes, '\0');
  while (const std::size_t count = read(buffer)) {
    for (std::string_view bytes(buffer.data(), count); !bytes.empty();) {
      const ssize_t written =
          pwrite(file_.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(added.end));
      if (written < 0) throw_unspooled();
      bytes.remove_prefix(written);
      added.end += written;
    }
  }
  return added;
}

}  // namespace clustcmp
