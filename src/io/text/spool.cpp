#include "io/text/spool.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {
namespace {

using File = std::shared_ptr<const InputFile>;
using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::size_t spooled_bytes = std::size_t{256} << 10;

bool is_gzip(std::string_view start) { return start.starts_with("\x1f\x8b"); }
bool is_utf16(std::string_view start) {
  return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
}

/// Writes a copy of the file `name` in the temporary directory. It has no name there, so it is gone
/// however the program ends.
class Spool {
 public:
  explicit Spool(std::string name) : name_(std::move(name)) {
    const char* directory = std::getenv("TMPDIR");
    std::string path = fmt::format("{}/clustcmp-XXXXXX", directory != nullptr ? directory : P_tmpdir);
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0) fail();
    writer_.reset(fdopen(descriptor, "w"));
    reader_ = std::make_shared<const InputFile>(path);
    unlink(path.c_str());
    if (!writer_) fail();
  }

  void append(std::string_view bytes) {
    // Binary data may be endless, so it is stopped at its start.
    if (is_empty_ && !is_gzip(bytes) && !is_utf16(bytes) && bytes.find('\0') != std::string_view::npos) {
      throw Error(name_ + " is not text; only text can be piped or gzipped, so save it as a plain file");
    }
    is_empty_ = is_empty_ && bytes.empty();
    if (std::fwrite(bytes.data(), 1, bytes.size(), writer_.get()) != bytes.size()) fail();
  }

  [[nodiscard]] File finish() {
    if (std::fflush(writer_.get()) != 0) fail();
    return reader_;
  }

 private:
  [[noreturn]] void fail() const {
    throw Error(fmt::format("cannot write a temporary copy of {}: {}; set TMPDIR to a directory with room",
                            name_, std::strerror(errno)));
  }

  std::string name_;
  Stream writer_{nullptr, std::fclose};
  File reader_;
  bool is_empty_ = true;
};

File copied(const std::string& name) {
  Spool copy(name);
  const Stream pipe(std::fopen(name.c_str(), "r"), std::fclose);
  std::string piece(spooled_bytes, '\0');
  while (pipe && std::feof(pipe.get()) == 0 && std::ferror(pipe.get()) == 0) {
    copy.append({piece.data(), std::fread(piece.data(), 1, piece.size(), pipe.get())});
  }
  if (!pipe || std::ferror(pipe.get()) != 0)
    throw Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)));
  return copy.finish();
}

File inflated(const InputFile& file, const std::string& name) {
  Spool text(name);
  std::string input;
  std::string output(spooled_bytes, '\0');
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  for (std::uint64_t offset = 0;;) {
    if (state->avail_in == 0) {
      input = file.text_at(offset, spooled_bytes);
      offset += input.size();
      state->next_in = reinterpret_cast<std::uint8_t*>(input.data());
      state->avail_in = input.size();
    }
    if (state->block_state == ISAL_BLOCK_FINISH) {
      if (input.empty()) return text.finish();
      isal_inflate_reset(state.get());  // for the next member, of which bgzip writes many
    }
    state->crc_flag = ISAL_GZIP;
    state->next_out = reinterpret_cast<std::uint8_t*>(output.data());
    state->avail_out = output.size();
    const int status = isal_inflate(state.get());
    const std::string_view piece(output.data(), output.size() - state->avail_out);
    if (status != ISAL_DECOMP_OK ||
        (input.empty() && piece.empty() && state->block_state != ISAL_BLOCK_FINISH)) {
      throw Error(name + " is a damaged or truncated gzip file");
    }
    text.append(piece);
  }
}

File converted(const InputFile& file, const std::string& name) {
  Spool text(name);
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Error(name + " is UTF-16, which this system cannot convert; save it as UTF-8");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string output(2 * spooled_bytes, '\0');
  for (std::uint64_t offset = 0; offset < file.size();) {
    std::string input = file.text_at(offset, spooled_bytes);
    char* from = input.data();
    char* to = output.data();
    std::size_t left = input.size();
    std::size_t room = output.size();
    // A call stops before a character that is cut or wrong, and the next one then converts nothing.
    iconv(converter.get(), &from, &left, &to, &room);
    if (left == input.size()) throw Error(fmt::format("{} is damaged UTF-16 at byte {}", name, offset));
    text.append({output.data(), to});
    offset += input.size() - left;
  }
  return text.finish();
}

File decoded(File file, const std::string& name) {
  if (is_gzip(file->text_at(0, 2))) file = inflated(*file, name);
  if (is_utf16(file->text_at(0, 2))) file = converted(*file, name);
  return file;
}

}  // namespace

File open_as_plain_text(const std::filesystem::path& path) {
  if (std::filesystem::is_regular_file(path)) return decoded(std::make_shared<const InputFile>(path), path);
  // A pipe can be read once only, but a job may open it for several columns.
  static std::mutex mutex;
  static std::map<std::filesystem::path, File> pipes;
  const std::scoped_lock lock(mutex);
  File& copy = pipes[path];
  if (!copy) copy = decoded(copied(path), path);
  return copy;
}

}  // namespace clustcmp
