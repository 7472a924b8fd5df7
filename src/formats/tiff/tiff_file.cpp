#include "formats/tiff/tiff_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "formats/codecs/codec.hpp"
#include "formats/late_library.hpp"

namespace clustcmp {
namespace {

#define LIBTIFF(name) CLUSTCMP_LATE("libclustcmp_tiff.so", name)

constexpr std::array exact_compressions{COMPRESSION_NONE,     COMPRESSION_LZW,      COMPRESSION_ADOBE_DEFLATE,
                                        COMPRESSION_DEFLATE,  COMPRESSION_PACKBITS, COMPRESSION_ZSTD,
                                        COMPRESSION_LZMA,     COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3,
                                        COMPRESSION_CCITTFAX4};

}  // namespace

TiffFile::TiffFile(InputFile file)
    : file_(std::move(file)), size_(file_.size()), tiff_(nullptr, LIBTIFF(TIFFClose)) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(LIBTIFF(TIFFOpenOptionsAlloc)(),
                                                                             LIBTIFF(TIFFOpenOptionsFree));
  if (!options) throw std::bad_alloc();
  LIBTIFF(TIFFOpenOptionsSetErrorHandlerExtR)(options.get(), keep_problem, this);
  LIBTIFF(TIFFOpenOptionsSetWarningHandlerExtR)(options.get(), keep_problem, this);
  constexpr const char* mode = "rmD";  // read, map no file, and load the strips' offsets only when needed
  tiff_.reset(LIBTIFF(TIFFClientOpenExt)(
      "", mode, this, read_bytes, read_bytes, seek, [](thandle_t) { return 0; },
      [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->size_; }, nullptr, nullptr,
      options.get()));
  check(tiff_ != nullptr);
}

tmsize_t TiffFile::read_bytes(thandle_t self, void* bytes, tmsize_t count) noexcept {
  TiffFile& tiff = *static_cast<TiffFile*>(self);
  try {
    tiff.file_.read(tiff.position_, {static_cast<std::byte*>(bytes), static_cast<std::size_t>(count)});
  } catch (const Error&) {
    tiff.is_cut_ = true;
    return 0;
  }
  tiff.position_ += count;
  return count;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int whence) noexcept {
  TiffFile& tiff = *static_cast<TiffFile*>(self);
  return tiff.position_ = offset + (whence == SEEK_SET   ? 0
                                    : whence == SEEK_CUR ? tiff.position_
                                                         : tiff.size_);
}

int TiffFile::keep_problem(TIFF* /*tiff*/, void* self, const char* /*step*/, const char* format,
                           va_list values) noexcept {
  constexpr std::size_t longest = 200;
  std::array<char, longest> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  std::ranges::replace(text, '\n', ' ');
  static_cast<TiffFile*>(self)->problem_ = text.data();
  return 1;
}

void TiffFile::check(bool succeeded) const {
  if (succeeded && !is_cut_) return;
  throw Error(fmt::format("{} is damaged or truncated: {}", file_.path().string(),
                          is_cut_ ? "it ends before the data that it should hold" : problem_));
}

template <class Value>
Value TiffFile::field(std::uint32_t tag, Value otherwise) const {
  LIBTIFF(TIFFGetFieldDefaulted)(tiff_.get(), tag, &otherwise);
  return otherwise;
}

bool TiffFile::next_page() {
  if (LIBTIFF(TIFFLastDirectory)(tiff_.get()) != 0) return false;
  check(LIBTIFF(TIFFReadDirectory)(tiff_.get()) != 0);
  return true;
}

std::uint64_t TiffFile::page() const { return LIBTIFF(TIFFCurrentDirOffset)(tiff_.get()); }

void TiffFile::go_to(std::uint64_t wanted) {
  if (page() != wanted) check(LIBTIFF(TIFFSetSubDirectory)(tiff_.get(), wanted) != 0);
}

PageLayout TiffFile::layout() const {
  PageLayout page{.height = field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                  .width = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                  .samples = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                  .bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
                  .sample_format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT),
                  .is_tiled = LIBTIFF(TIFFIsTiled)(tiff_.get()) != 0,
                  .is_rgb = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB};
  page.is_planar = page.samples > 1 && field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  page.piece_width = page.is_tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : page.width;
  page.piece_height = page.is_tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                    : std::min(page.height, field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP));
  return page;
}

bool TiffFile::is_thumbnail_or_mask() const {
  return (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

std::string TiffFile::description() const { return field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""); }

void TiffFile::check_readable() const {
  const auto refuse = [&](std::string_view what) {
    throw Error(fmt::format("{} {}; save the labels as grey or RGB pages, with Deflate, LZW or Zstandard",
                            file_.path().string(), what));
  };
  const auto compression = field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG)
    refuse("is compressed with JPEG, which is lossy, so its pixels are no longer labels");
  if (std::ranges::count(exact_compressions, compression) == 0)
    refuse(fmt::format("uses TIFF's compression {}, which is unknown or may be lossy", compression));
  if (field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR)
    refuse("holds YCbCr, which changes colours");
  if (field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) refuse("has a volume in one page");
}

std::optional<std::uint64_t> TiffFile::raw_offset() const {
  if (field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE) return std::nullopt;
  return LIBTIFF(TIFFGetStrileOffset)(tiff_.get(), 0);
}

bool TiffFile::is_swapped() const { return LIBTIFF(TIFFIsByteSwapped)(tiff_.get()) != 0; }

/// libtiff stops once it has enough bytes, and so may never reach the checksum.
void TiffFile::inflate(std::uint32_t piece, bool is_tile, std::size_t least) {
  const std::uint64_t stored = LIBTIFF(TIFFGetStrileByteCount)(tiff_.get(), piece);
  problem_ = "a strip or tile has the wrong length";
  check(stored > 0 && stored <= size_);
  deflated_.resize(stored);
  position_ = LIBTIFF(TIFFGetStrileOffset)(tiff_.get(), piece);
  check(read_bytes(this, deflated_.data(), std::ssize(deflated_)) > 0);
  if (field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB)
    LIBTIFF(TIFFReverseBits)(reinterpret_cast<std::uint8_t*>(deflated_.data()), std::ssize(deflated_));
  const auto whole_size = is_tile ? LIBTIFF(TIFFTileSize) : LIBTIFF(TIFFStripSize);
  try {
    decode(std::array{Codec{Codec::Kind::zlib}}, DecodedSize::around(whole_size(tiff_.get())), deflated_,
           inflated_);
  } catch (const BadChunk& bad) {
    problem_ = fmt::format("a strip or tile {}", bad.problem);
    check(false);
  }
  check(inflated_.size() >= least);
}

void TiffFile::read_piece(std::uint32_t piece, bool is_tile, std::span<std::byte> bytes) {
  const auto size = static_cast<tmsize_t>(bytes.size());
  const auto read = is_tile ? LIBTIFF(TIFFReadEncodedTile) : LIBTIFF(TIFFReadEncodedStrip);
  // Without this, a piece that was never written would be read from the start of the file.
  problem_ = "a strip or tile was never written";
  check(LIBTIFF(TIFFGetStrileOffset)(tiff_.get(), piece) != 0);
  const auto compression = field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE) {
    inflate(piece, is_tile, bytes.size());
    // libtiff undoes a predictor or a byte order only as part of its own decoding.
    if (field<std::uint16_t>(TIFFTAG_PREDICTOR) == PREDICTOR_NONE && !is_swapped()) {
      std::copy_n(inflated_.data(), bytes.size(), bytes.data());
      return;
    }
  }
  // A codec that only warns has made up some pixels.
  problem_.clear();
  const bool is_whole = read(tiff_.get(), piece, bytes.data(), size) == size;
  check(is_whole && problem_.empty());
}

}  // namespace clustcmp
