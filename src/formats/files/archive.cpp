#include "formats/files/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <clocale>

#include "formats/late_library.hpp"

#define LIBARCHIVE(name) CLUSTCMP_LATE("libclustcmp_archive.so", name)

namespace clustcmp {
namespace {

/// libarchive converts names to the thread's locale, and fails if that is ASCII.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(Utf8Locale&&) = delete;
  ~Utf8Locale() { uselocale(before_); }

 private:
  static locale_t utf8() {
    static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }

  locale_t before_ = uselocale(utf8());
};

}  // namespace

Archive::Archive(const InputFile& file, bool is_zipped)
    : file_(file), stream_(LIBARCHIVE(archive_read_new)(), LIBARCHIVE(archive_read_free)) {
  constexpr std::size_t read_bytes = std::size_t{256} << 10;
  for (const auto support :
       {LIBARCHIVE(archive_read_support_filter_bzip2), LIBARCHIVE(archive_read_support_filter_xz),
        LIBARCHIVE(archive_read_support_filter_zstd), LIBARCHIVE(archive_read_support_format_empty),
        is_zipped ? LIBARCHIVE(archive_read_support_format_zip)
                  : LIBARCHIVE(archive_read_support_format_raw)}) {
    checked(support(stream_.get()));
  }
  checked(LIBARCHIVE(archive_read_open_fd)(stream_.get(), file.descriptor(), read_bytes));
}

std::int64_t Archive::checked(std::int64_t status) const {
  if (status >= ARCHIVE_OK) return status;
  const char* given = LIBARCHIVE(archive_error_string)(stream_.get());
  const std::string_view reason = given != nullptr ? given : "it cannot be unpacked";
  throw Error(fmt::format("{} is damaged or truncated: {}", file_.path().string(),
                          reason.substr(0, reason.find('\n'))));
}

std::optional<Archive::Member> Archive::next() {
  const Utf8Locale locale;
  for (archive_entry* entry = nullptr;
       checked(LIBARCHIVE(archive_read_next_header)(stream_.get(), &entry)) != ARCHIVE_EOF;) {
    const char* name = LIBARCHIVE(archive_entry_pathname)(entry);
    Member member{name != nullptr ? name : ""};
    if (LIBARCHIVE(archive_entry_filetype)(entry) == AE_IFDIR || member.name.starts_with("__MACOSX/"))
      continue;
    if (LIBARCHIVE(archive_entry_size_is_set)(entry) != 0)
      member.size = LIBARCHIVE(archive_entry_size)(entry);
    if (std::string_view(LIBARCHIVE(archive_format_name)(stream_.get())).ends_with("(uncompressed)"))
      member.place = position();
    return member;
  }
  return std::nullopt;
}

std::size_t Archive::read(std::span<char> bytes) {
  return checked(LIBARCHIVE(archive_read_data)(stream_.get(), bytes.data(), bytes.size()));
}

std::uint64_t Archive::position() const { return LIBARCHIVE(archive_filter_bytes)(stream_.get(), -1); }

}  // namespace clustcmp
