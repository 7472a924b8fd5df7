#include "formats/text/text_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t glance_bytes = 256;
constexpr std::size_t piece_bytes = std::size_t{64} << 10;

}  // namespace

TextFile::TextFile(std::string name, std::shared_ptr<const InputFile> file, Range bytes)
    : name_(std::move(name)), file_(std::move(file)), bytes_(bytes) {
  if (read(0, byte_order_mark.size()) == byte_order_mark) bytes_.begin += byte_order_mark.size();
  for (std::size_t last = std::string::npos; last == std::string::npos && size() > 0;) {
    const std::uint64_t from = size() - std::min<std::uint64_t>(size(), glance_bytes);
    last = read(from, glance_bytes).find_last_not_of(" \r\n");
    bytes_.end = bytes_.begin + from + (last == std::string::npos ? 0 : last + 1);
  }
}

void TextFile::read(std::uint64_t offset, std::span<char> bytes) const {
  file_->read(bytes_.begin + offset, std::as_writable_bytes(bytes));
}

std::string TextFile::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(std::min<std::uint64_t>(count, size() - offset), '\0');
  read(offset, std::span(bytes));
  return bytes;
}

std::uint64_t TextFile::after_line(std::uint64_t offset, std::uint64_t limit) const {
  for (std::size_t step = glance_bytes; offset < std::min(limit, size());
       offset += std::exchange(step, piece_bytes)) {
    const std::string bytes = read(offset, step + 1);
    const auto line_end = std::ranges::find_if(bytes, [](char byte) { return byte == '\n' || byte == '\r'; });
    const std::size_t place = line_end - bytes.begin();
    if (place < std::min(step, bytes.size()))
      return offset + place + (bytes.compare(place, 2, "\r\n") == 0 ? 2 : 1);
  }
  return std::min(limit, size());
}

std::uint64_t TextFile::after_line(std::uint64_t offset) const {
  const std::uint64_t end = after_line(offset, offset + max_line_bytes);
  if (end == offset + max_line_bytes) fail_too_long(offset);
  return end;
}

void TextFile::fail(std::uint64_t offset, std::string_view problem) const {
  std::uint64_t line = 1;
  char previous = 0;
  for (std::uint64_t from = 0; from < offset; from += piece_bytes) {
    for (const char byte : read(from, std::min<std::uint64_t>(piece_bytes, offset - from))) {
      line += byte == '\r' || (byte == '\n' && previous != '\r');
      previous = byte;
    }
  }
  throw Error(fmt::format("{}, line {}: {}", name_, line, problem));
}

void TextFile::fail_too_long(std::uint64_t offset) const {
  fail(offset, fmt::format("the line, or a quote that it opens, is longer than {} MiB, which is the limit",
                           max_line_bytes >> 20));
}

TextFiles::Copy TextFiles::unpacked(const InputFile& file) const {
  if (!spool_) spool_ = std::make_shared<Spool>();
  return {spool_, unpack(file, *spool_)};
}

TextFiles::Copy TextFiles::piped(const std::string& path) const {
  const InputFile pipe = inputs_.open_stream(path);
  const auto spool = std::make_shared<Spool>();
  const Range bytes = append_text(*spool, path, [&](std::span<char> buffer) {
    const ssize_t count = ::read(pipe.descriptor(), buffer.data(), buffer.size());
    if (count < 0) throw Error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    return count;
  });
  const InputFile copy(path, dup(spool->file().descriptor()));
  return is_packed(copy.text_at(0, glance_bytes)) ? unpacked(copy) : Copy{spool, bytes};
}

TextFile TextFiles::open(std::size_t file) const {
  const std::scoped_lock lock(mutex_);
  if (!copies_.contains(file) && is_stream(paths_[file])) copies_[file] = piped(name(file));
  if (!copies_.contains(file)) {
    const auto plain = std::make_shared<const InputFile>(inputs_.open(paths_[file]));
    if (!is_packed(plain->text_at(0, glance_bytes))) return {name(file), plain, {0, plain->size()}};
    copies_[file] = unpacked(*plain);
  }
  const auto& [spool, bytes] = copies_[file];
  return {name(file), {spool, &spool->file()}, bytes};
}

}  // namespace clustcmp
