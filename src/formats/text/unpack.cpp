#include "formats/text/unpack.hpp"

#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "clustcmp/core/base/error.hpp"
#include "formats/files/archive.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t magic_bytes = 10;

bool is_gzip(std::string_view start) { return start.starts_with("\x1f\x8b"); }
bool is_utf16(std::string_view start) {
  return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
}

bool is_archive(std::string_view start) {
  const bool is_bzip2 = start.starts_with("BZh") && start.size() >= magic_bytes &&
                        (start.substr(4, 6) == "1AY&SY" || start[4] == '\x17');  // a block, or the end
  return is_bzip2 || is_zip(start) || start.starts_with("\xfd\x37zXZ") ||
         start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18");  // as pzstd starts
}

/// Unpacking stops in silence at what is not another member. Only padding may be left there.
void check_rest(const InputFile& file, std::uint64_t offset) {
  for (; offset < file.size(); offset += spooled_bytes) {
    if (file.text_at(offset, spooled_bytes).find_first_not_of('\0') != std::string::npos)
      throw Error(file.path().string() + " is damaged: other data follows the compressed text");
  }
}

/// libarchive does not check gzip's checksums, and gzread does not say where it stopped.
Range gunzip(const InputFile& file, Spool& spool) {
  constexpr int gzip_only = MAX_WBITS + 16;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_only) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::string packed;
  std::uint64_t offset = 0;
  int status = Z_OK;
  const Range text = append_text(spool, file.path(), [&](std::span<char> bytes) {
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
    for (stream.avail_out = bytes.size(); stream.avail_out > 0;) {
      if (stream.avail_in == 0) {
        packed = file.text_at(offset, spooled_bytes);
        stream.next_in = reinterpret_cast<Bytef*>(packed.data());
        stream.avail_in = packed.size();
        offset += packed.size();
      }
      if (status == Z_STREAM_END && (stream.avail_in == 0 || *stream.next_in == 0)) break;
      if (status == Z_STREAM_END) inflateReset(&stream);
      status = inflate(&stream, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END)
        throw Error(file.path().string() + " is a damaged or truncated gzip file");
    }
    return bytes.size() - stream.avail_out;
  });
  check_rest(file, offset - stream.avail_in);
  return text;
}

Range extract(const InputFile& file, bool is_zipped, Spool& spool) {
  Archive packed(file, is_zipped);
  std::optional<Range> text;
  while (packed.next()) {
    if (text) throw Error(file.path().string() + " is a zip archive of several files; unpack it first");
    text = append_text(spool, file.path(), std::bind_front(&Archive::read, &packed));
  }
  if (!is_zipped) check_rest(file, packed.position());
  return text.value_or(Range());
}

Range convert_utf16(const InputFile& file, Range bytes, const std::string& name, Spool& spool) {
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw Error(name + " is UTF-16, which this system cannot convert; save it as UTF-8");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  return append_text(spool, name, [&](std::span<char> text) {
    std::string input = file.text_at(bytes.begin, std::min<std::uint64_t>(bytes.size(), text.size() / 2));
    char* from = input.data();
    char* to = text.data();
    std::size_t left = input.size();
    std::size_t room = text.size();
    // A call stops before a character that is cut or wrong, and the next one then converts nothing.
    iconv(converter.get(), &from, &left, &to, &room);
    if (left > 0 && left == input.size()) throw Error(name + " is damaged UTF-16");
    bytes.begin += input.size() - left;
    return text.size() - room;
  });
}

}  // namespace

bool is_packed(std::string_view start) { return is_gzip(start) || is_archive(start) || is_utf16(start); }

Range append_text(Spool& spool, const std::string& name, const Spool::Read& read) {
  return spool.append([&, is_first = true](std::span<char> buffer) mutable {
    const std::string_view bytes(buffer.data(), read(buffer));
    // Binary data may be endless, so it is stopped at its start.
    if (std::exchange(is_first, false) && !is_packed(bytes) && bytes.find('\0') != std::string_view::npos)
      throw Error(name + " is not text; only text can be piped or compressed, so save it as a plain file");
    return bytes.size();
  });
}

Range unpack(const InputFile& file, Spool& spool) {
  const std::string name = file.path().string();
  const std::string start = file.text_at(0, magic_bytes);
  if (is_utf16(start)) return convert_utf16(file, {0, file.size()}, name, spool);
  const Range text = is_gzip(start) ? gunzip(file, spool) : extract(file, is_zip(start), spool);
  const bool is_wide = text.size() > 0 && is_utf16(spool.file().text_at(text.begin, 2));
  return is_wide ? convert_utf16(spool.file(), text, name, spool) : text;
}

}  // namespace clustcmp
