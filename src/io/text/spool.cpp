#include "io/text/spool.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <isa-l/igzip_lib.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <vector>

#include "clustcmp/core/error.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t piece_bytes = std::size_t{256} << 10;

bool is_gzip(const auto& bytes) { return bytes.starts_with("\x1f\x8b"); }
bool is_utf16(const auto& bytes) { return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"); }

/// Stops binary data, which may be endless, before it is copied.
void check_start(const Descriptor& file, std::string_view start) {
  if (is_gzip(start) || is_utf16(start) || start.find('\0') == std::string_view::npos) return;
  throw Error(fmt::format("{} is not text; only text can be piped or gzipped, so save it as a plain file",
                          file.name()));
}

Descriptor copied(Descriptor pipe) {
  Descriptor copy = Descriptor::temporary_for(pipe);
  std::vector<char> piece(piece_bytes);
  for (std::size_t total = 0, size = 0; (size = pipe.read_next(piece)) > 0; total += size) {
    if (total == 0) check_start(pipe, {piece.data(), size});
    copy.append({piece.data(), size});
  }
  return copy;
}

Descriptor inflated(const Descriptor& file) {
  Descriptor text = Descriptor::temporary_for(file);
  std::vector<char> input(piece_bytes);
  std::vector<char> output(piece_bytes);
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  for (std::uint64_t offset = 0, total = 0;;) {
    if (state->avail_in == 0) {
      state->next_in = reinterpret_cast<std::uint8_t*>(input.data());
      offset += state->avail_in = file.read_at(offset, input);
    }
    const bool starved = state->avail_in == 0;
    if (state->block_state == ISAL_BLOCK_FINISH) {
      if (starved) return text;
      isal_inflate_reset(state.get());  // for the next member, of which bgzip writes many
    }
    state->crc_flag = ISAL_GZIP;
    state->next_out = reinterpret_cast<std::uint8_t*>(output.data());
    state->avail_out = output.size();
    const int status = isal_inflate(state.get());
    const std::string_view piece(output.data(), output.size() - state->avail_out);
    if (status != ISAL_DECOMP_OK || (starved && piece.empty() && state->block_state != ISAL_BLOCK_FINISH)) {
      throw Error(fmt::format("{} is a damaged or truncated gzip file", file.name()));
    }
    if (total == 0) check_start(file, piece);
    text.append(piece);
    total += piece.size();
  }
}

Descriptor converted(const Descriptor& file) {
  Descriptor text = Descriptor::temporary_for(file);
  const iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Error(fmt::format("{} is UTF-16, which this system cannot convert; save it as UTF-8", file.name()));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::vector<char> input(piece_bytes);
  std::vector<char> output(2 * piece_bytes);
  for (std::size_t offset = 0, left = 0; (left = file.read_at(offset, input)) > 0;) {
    char* from = input.data();
    char* to = output.data();
    std::size_t room = output.size();
    // A call stops before a character that is cut or wrong, and the next one then converts nothing.
    iconv(converter.get(), &from, &left, &to, &room);
    if (from == input.data())
      throw Error(fmt::format("{} is damaged UTF-16 at byte {}", file.name(), offset));
    text.append({output.data(), to});
    offset += from - input.data();
  }
  return text;
}

std::shared_ptr<const Descriptor> decoded(Descriptor file) {
  if (is_gzip(file)) file = inflated(file);
  if (is_utf16(file)) file = converted(file);
  return std::make_shared<const Descriptor>(std::move(file));
}

}  // namespace

std::shared_ptr<const Descriptor> open_as_plain_text(const std::filesystem::path& path) {
  if (std::filesystem::is_regular_file(path)) return decoded(Descriptor(path));
  // A pipe can be read once only, but a job may open it for several columns.
  static std::mutex mutex;
  static std::map<std::filesystem::path, std::shared_ptr<const Descriptor>> pipes;
  const std::scoped_lock lock(mutex);
  auto& copy = pipes[path];
  if (!copy) copy = decoded(copied(Descriptor(path)));
  return copy;
}

}  // namespace clustcmp
