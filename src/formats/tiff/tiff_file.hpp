#pragma once

#include <tiffio.h>

#include <memory>
#include <optional>

#include "clustcmp/core/base/buffer.hpp"
#include "formats/files/colours.hpp"
#include "formats/files/input_files.hpp"

namespace clustcmp {

/// How a page's pixels are stored.
struct PageLayout {
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  std::uint32_t piece_height = 0;  // of a strip or a tile
  std::uint32_t piece_width = 0;
  std::uint16_t samples = 0;  // in a pixel
  std::uint16_t bits = 0;     // in a sample
  std::uint16_t sample_format = 0;
  bool is_tiled = false;
  bool is_planar = false;  // each of a pixel's samples is in a piece of its own
  bool is_rgb = false;

  [[nodiscard]] Colours colours() const { return {samples, bits / 8U}; }
  bool operator==(const PageLayout&) const = default;
};

/// One thread's open file, which is at one page at a time. Failures throw Error, and libtiff prints nothing.
/// The library is loaded by the first of these, since it brings a dozen others that would slow every run.
class TiffFile {
 public:
  explicit TiffFile(InputFile file);
  TiffFile(TiffFile&&) = delete;

  /// False after the last.
  [[nodiscard]] bool next_page();
  /// The page's place in the file, for `go_to`.
  [[nodiscard]] std::uint64_t page() const;
  void go_to(std::uint64_t page);

  [[nodiscard]] PageLayout layout() const;
  /// True for what is marked as a thumbnail, a level of a pyramid or another page's transparency.
  [[nodiscard]] bool is_thumbnail_or_mask() const;
  [[nodiscard]] std::string description() const;
  /// Throws Error unless the page's pixels can be had exactly as they were written.
  void check_readable() const;
  /// Where the samples start, if they are not compressed.
  [[nodiscard]] std::optional<std::uint64_t> raw_offset() const;
  [[nodiscard]] bool is_swapped() const;

  /// Decodes the start of a strip or tile into all of `bytes`, in this machine's byte order.
  void read_piece(std::uint32_t piece, bool is_tile, std::span<std::byte> bytes);

 private:
  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag, Value otherwise = {}) const;
  void check(bool succeeded) const;
  /// Fills `inflated_` with at least `least` bytes whose checksum holds.
  void inflate(std::uint32_t piece, bool is_tile, std::size_t least);

  static tmsize_t read_bytes(thandle_t self, void* bytes, tmsize_t count) noexcept;
  static toff_t seek(thandle_t self, toff_t offset, int whence) noexcept;
  static int keep_problem(TIFF* tiff, void* self, const char* step, const char* format,
                          va_list values) noexcept;

  InputFile file_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;
  bool is_cut_ = false;  // libtiff passes over some reads past the end
  std::string problem_;  // its last error or warning
  Buffer<std::byte> deflated_;
  Buffer<std::byte> inflated_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_;
};

}  // namespace clustcmp
