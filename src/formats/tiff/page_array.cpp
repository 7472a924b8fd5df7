#include "formats/tiff/page_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "clustcmp/core/base/range.hpp"
#include "columns/chunk_reader.hpp"

namespace clustcmp {
namespace {

constexpr unsigned most_packed_bits = 16;

ElementType element_of(const Pages& pages) {
  using Kind = ElementType::Kind;
  if (pages.has_colours) return pages.layout.colours().element();
  const unsigned bits = pages.layout.bits;
  const unsigned format = pages.layout.sample_format;
  const std::size_t size = divide_up(bits, 8);
  const bool is_word = std::has_single_bit(bits) && bits >= 8 && bits <= 64;
  if (format == SAMPLEFORMAT_INT && is_word) return {Kind::signed_integer, size};
  if (format == SAMPLEFORMAT_IEEEFP && is_word && size > 1) return {Kind::real, size};
  if ((format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) &&
      (is_word || (bits > 0 && bits < most_packed_bits)))
    return {Kind::unsigned_integer, size};
  throw Error(
      fmt::format("{} has {}-bit samples in TIFF's format {}, which clustcmp does not read; save integers of "
                  "8, 16, 32 or 64 bits",
                  pages.file.string(), bits, format));
}

/// Samples that fill no whole bytes run from the top bit down, and each row starts a new byte.
template <class Sample>
void unpack_bits(std::span<const std::byte> packed, unsigned bits, std::size_t row_samples, std::byte* to) {
  auto* samples = reinterpret_cast<Sample*>(to);
  for (auto byte = packed.begin(); byte != packed.end();) {
    std::uint32_t window = 0;
    unsigned held = 0;
    for (std::size_t sample = 0; sample < row_samples; ++sample) {
      for (; held < bits; held += 8) window = window << 8 | std::to_integer<std::uint32_t>(*byte++);
      held -= bits;
      *samples++ = window >> held & ((1U << bits) - 1);
    }
  }
}

/// Loads chunks that are one tile, or some strips.
class PageLoader {
 public:
  PageLoader(std::shared_ptr<const Pages> pages, InputFiles& inputs)
      : pages_(std::move(pages)), layout_(pages_->layout), file_(inputs.open(pages_->file)) {}

  void load(const Box& box, Chunk& chunk) {
    std::uint64_t page = 0;
    std::size_t axis = 0;
    for (; axis < pages_->stack.size(); ++axis) page = page * pages_->stack[axis] + box.start[axis];
    file_.go_to(pages_->places[page]);
    const bool has_colours = pages_->has_colours;
    const std::uint64_t first_plane = layout_.is_planar && !has_colours ? box.start[axis++] : 0;
    const std::uint64_t planes = layout_.is_planar && has_colours ? layout_.samples : 1;

    Shape stored = box.lengths;
    if (layout_.is_tiled) stored[axis] = layout_.piece_height;
    stored[axis + 1] = layout_.piece_width;
    chunk.strides = strides_of(stored);

    const std::uint64_t row_samples =
        std::uint64_t{layout_.piece_width} * (layout_.is_planar ? 1 : layout_.samples);
    const std::uint64_t row_bytes = divide_up(row_samples * layout_.bits, 8);
    const bool is_packed = layout_.bits % 8 != 0;
    Buffer<std::byte>& samples = has_colours || is_packed ? samples_ : chunk.bytes;
    samples.resize(planes * stored[axis] * row_bytes);
    for (std::uint64_t plane = 0; plane < planes; ++plane) {
      for (std::uint64_t row = 0; row < stored[axis]; row += layout_.piece_height) {
        const std::uint64_t rows = std::min<std::uint64_t>(layout_.piece_height, stored[axis] - row);
        file_.read_piece(piece_at(first_plane + plane, box.start[axis] + row, box.start[axis + 1]),
                         layout_.is_tiled,
                         {&samples[(plane * stored[axis] + row) * row_bytes], rows * row_bytes});
      }
    }
    if (has_colours) layout_.colours().to_labels(samples, layout_.is_planar, chunk.bytes);
    if (!is_packed) return;
    chunk.bytes.resize(volume(stored) * divide_up(layout_.bits, 8));
    const auto unpack = layout_.bits < 8 ? unpack_bits<std::uint8_t> : unpack_bits<std::uint16_t>;
    unpack(samples, layout_.bits, row_samples, chunk.bytes.data());
  }

 private:
  [[nodiscard]] std::uint32_t piece_at(std::uint64_t plane, std::uint64_t row, std::uint64_t column) const {
    const std::uint64_t down = divide_up(layout_.height, layout_.piece_height);
    const std::uint64_t across = divide_up(layout_.width, layout_.piece_width);
    return (plane * down + row / layout_.piece_height) * across + column / layout_.piece_width;
  }

  std::shared_ptr<const Pages> pages_;
  const PageLayout& layout_;
  TiffFile file_;
  Buffer<std::byte> samples_;
};

/// Strips are often a few rows each, so they are taken together.
Shape chunk_shape(const Pages& pages, std::size_t element_bytes) {
  constexpr std::uint64_t chunk_bytes = 1 << 17;
  PageLayout piece = pages.layout;
  piece.height = piece.piece_height;
  piece.width = piece.piece_width;
  if (piece.is_planar) piece.samples = 1;
  const std::uint64_t pixel_bytes = element_bytes * (pages.has_colours ? 1 : piece.samples);
  const std::uint64_t pixels = std::uint64_t{piece.height} * piece.width;
  if (pixels == 0) throw Error(pages.file.string() + " is damaged: its strips or tiles have no size");
  if (pixels > max_image_piece_bytes / pixel_bytes) {
    throw Error(fmt::format(
        "{} claims strips or tiles of {} x {} pixels, and one may take {} GiB, which is the limit",
        pages.file.string(), piece.height, piece.width, max_image_piece_bytes >> 30));
  }
  if (!piece.is_tiled) piece.height *= divide_up(chunk_bytes, pixels * pixel_bytes);
  Shape chunk = page_shape(piece, pages.has_colours);
  chunk.insert(chunk.begin(), pages.stack.size(), 1);
  return chunk;
}

}  // namespace

Shape page_shape(const PageLayout& layout, bool has_colours) {
  if (!has_colours && layout.is_planar) return {layout.samples, layout.height, layout.width};
  if (!has_colours && layout.samples > 1) return {layout.height, layout.width, layout.samples};
  return {layout.height, layout.width};
}

StoredArray page_array(Pages pages, InputFiles& inputs) {
  ArrayHeader header{pages.file.string(), pages.stack, element_of(pages)};
  std::ranges::copy(page_shape(pages.layout, pages.has_colours), std::back_inserter(header.shape));
  header.check_limits();
  const Shape chunk = chunk_shape(pages, header.element.size);
  return {header, chunk, [header, chunk, &inputs, shared = std::make_shared<const Pages>(std::move(pages))] {
            return chunk_reader(
                header, chunk,
                std::bind_front(&PageLoader::load, std::make_shared<PageLoader>(shared, inputs)));
          }};
}

}  // namespace clustcmp
