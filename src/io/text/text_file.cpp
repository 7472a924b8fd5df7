#include "io/text/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/base/error.hpp"
#include "io/text/spool.hpp"

namespace clustcmp {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t glance_bytes = 256;
constexpr std::size_t piece_bytes = std::size_t{64} << 10;

}  // namespace

TextFile::TextFile(const std::filesystem::path& path)
    : name_(path.string()),
      file_(open_as_plain_text(path)),
      begin_(file_->text_at(0, byte_order_mark.size()) == byte_order_mark ? byte_order_mark.size() : 0),
      end_(file_->size()) {
  for (std::size_t last = std::string::npos; last == std::string::npos && end_ > begin_;) {
    const std::uint64_t from = end_ - std::min<std::uint64_t>(end_ - begin_, piece_bytes);
    last = read(from, piece_bytes).find_last_not_of(" \r\n");
    end_ = last == std::string::npos ? from : from + last + 1;
  }
}

void TextFile::read(std::uint64_t offset, std::span<char> bytes) const {
  file_->read(offset, std::as_writable_bytes(bytes));
}

std::string TextFile::read(std::uint64_t offset, std::size_t size) const {
  std::string bytes(std::min<std::uint64_t>(size, end_ - offset), '\0');
  read(offset, std::span(bytes));
  return bytes;
}

std::uint64_t TextFile::after_line(std::uint64_t offset, std::uint64_t limit) const {
  for (std::size_t size = glance_bytes; offset < std::min(limit, end_); offset += size, size = piece_bytes) {
    const std::string bytes = read(offset, size + 1);
    const auto line_end = std::ranges::find_if(bytes, [](char byte) { return byte == '\n' || byte == '\r'; });
    const std::size_t place = line_end - bytes.begin();
    if (place < std::min(size, bytes.size()))
      return offset + place + (bytes.compare(place, 2, "\r\n") == 0 ? 2 : 1);
  }
  return std::min(limit, end_);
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

}  // namespace clustcmp
