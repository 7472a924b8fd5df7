#include "formats/png/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>

#include "columns/chunk_reader.hpp"
#include "formats/tree/image_encoding.hpp"
#include "formats/tree/tree_store.hpp"

namespace clustcmp {
namespace {

/// One pass through a file, from its header to its last row.
class PngStream {
 public:
  explicit PngStream(InputFile file) : file_(std::move(file)), size_(file_.size()) {
    if (state_.info == nullptr) throw std::bad_alloc();
    png_set_error_fn(state_.png, this, keep_error, [](png_structp, png_const_charp) {});
    png_set_read_fn(state_.png, this, read_bytes);
    guarded([&] {
      png_set_user_limits(state_.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_set_keep_unknown_chunks(state_.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // all but the pixels
      png_set_read_user_chunk_fn(state_.png, this, refuse_animation);
      png_read_info(state_.png, state_.info);
    });
    check_limits();
  }

  [[nodiscard]] std::uint64_t height() const { return png_get_image_height(state_.png, state_.info); }
  [[nodiscard]] std::uint64_t width() const { return png_get_image_width(state_.png, state_.info); }
  [[nodiscard]] std::uint64_t next_row() const { return next_row_; }

  [[nodiscard]] ElementType element() const {
    if (colours().channels > 1) return colours().element();
    return {ElementType::Kind::unsigned_integer, colours().sample_bytes};
  }

  [[nodiscard]] std::string mark() const {
    if (!has_palette()) return encoding_mark(colours().channels == 1 ? "grey" : encoding_name(colours()));
    png_colorp entries = nullptr;
    int count = 0;
    png_get_PLTE(state_.png, state_.info, &entries, &count);
    return encoding_mark("a palette", {reinterpret_cast<const char*>(entries), count * sizeof(png_color)});
  }

  /// The rows that are decoded at a time.
  [[nodiscard]] std::uint64_t band() const {
    constexpr std::uint64_t band_bytes = 1 << 17;
    if (png_get_interlace_type(state_.png, state_.info) != PNG_INTERLACE_NONE) return height();
    return std::clamp<std::uint64_t>(band_bytes / (width() * element().size), 1, height());
  }

  void read_band(Buffer<std::byte>& labels) {
    const std::uint64_t rows = std::min(band(), height() - next_row_);
    const Colours pixel = colours();
    const std::size_t row_bytes = width() * pixel.channels * pixel.sample_bytes;
    Buffer<std::byte>& samples = pixel.channels > 1 ? samples_ : labels;
    samples.resize(rows * row_bytes);
    guarded([&] {
      if (next_row_ == 0) start_rows();
      for (int pass = 0; pass < passes_; ++pass) {
        for (std::uint64_t row = 0; row < rows; ++row)
          png_read_row(state_.png, reinterpret_cast<png_bytep>(&samples[row * row_bytes]), nullptr);
      }
      if (next_row_ + rows == height()) png_read_end(state_.png, nullptr);
    });
    next_row_ += rows;
    if (pixel.channels > 1) pixel.to_labels(samples, false, labels);
  }

 private:
  struct State {
    State() = default;
    State(State&&) = delete;
    ~State() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
  };

  [[nodiscard]] bool has_palette() const {
    return png_get_color_type(state_.png, state_.info) == PNG_COLOR_TYPE_PALETTE;
  }

  [[nodiscard]] Colours colours() const {
    return {png_get_channels(state_.png, state_.info),
            png_get_bit_depth(state_.png, state_.info) > 8 ? 2U : 1U};
  }

  void check_limits() const {
    constexpr std::uint64_t deflate_best_ratio = 1032;
    const std::string claim =
        fmt::format("{} claims {} x {} pixels", file_.path().string(), height(), width());
    if (band() > max_image_piece_bytes / (width() * element().size))
      throw Error(fmt::format("{}, and a row or an interlaced image may take {} GiB, which is the limit",
                              claim, max_image_piece_bytes >> 30));
    if (height() * png_get_rowbytes(state_.png, state_.info) / deflate_best_ratio > size_)
      throw Error(claim + ", but is too short for them: it is damaged or truncated");
  }

  void start_rows() {
    png_set_packing(state_.png);
    if (std::endian::native == std::endian::little) png_set_swap(state_.png);
    passes_ = png_set_interlace_handling(state_.png);
    png_read_update_info(state_.png, state_.info);
  }

  /// libpng leaves by longjmp, so nothing in `step` may need destroying.
  void guarded(const auto& step) {
    if (setjmp(png_jmpbuf(state_.png)) != 0)
      throw Error(fmt::format("{} cannot be read as PNG: {}", file_.path().string(), problem_));
    step();
  }

  static void keep_error(png_structp png, png_const_charp problem) {
    static_cast<PngStream*>(png_get_error_ptr(png))->problem_ = problem;
    png_longjmp(png, 1);
  }

  /// An animation's later frames would go unseen.
  static int refuse_animation(png_structp png, png_unknown_chunkp chunk) {
    if (std::string_view(reinterpret_cast<const char*>(chunk->name)) == "acTL")
      png_error(png, "it is an animation; save its frames as the pages of a TIFF");
    return 1;
  }

  static void read_bytes(png_structp png, png_bytep bytes, std::size_t count) {
    if (!static_cast<PngStream*>(png_get_io_ptr(png))->take(reinterpret_cast<char*>(bytes), count))
      png_error(png, "it is truncated");
  }

  /// libpng asks for a few bytes at a time.
  bool take(char* bytes, std::size_t count) noexcept {
    constexpr std::size_t window_bytes = 1 << 13;
    if (unread_.size() < count) {
      position_ -= unread_.size();
      try {
        window_ = file_.text_at(position_, std::max(count, window_bytes));
      } catch (const std::exception&) {
        return false;
      }
      position_ += window_.size();
      unread_ = window_;
    }
    if (unread_.copy(bytes, count) < count) return false;
    unread_.remove_prefix(count);
    return true;
  }

  InputFile file_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;  // of the window's end
  std::string window_;
  std::string_view unread_;
  State state_;
  std::string problem_;
  int passes_ = 1;
  std::uint64_t next_row_ = 0;
  Buffer<std::byte> samples_;
};

/// An image can only be decoded from its top, so to the walk it is one chunk. Its reader holds a band of it.
OpenedShard open_image(const std::filesystem::path& path, InputFiles& inputs, bool is_slice) {
  const PngStream png(inputs.open(path));
  ArrayHeader header{path.string(), {png.height(), png.width()}, png.element()};
  Shape band{png.band(), png.width()};
  if (is_slice) {
    for (Shape* shape : {&header.shape, &band}) shape->insert(shape->begin(), 1);
  }
  const auto reader = [header, band, &inputs] {
    return chunk_reader(header, band,
                        [&inputs, path = header.description, stream = std::shared_ptr<PngStream>()](
                            const Box& box, Chunk& chunk) mutable {
                          const std::uint64_t row = box.start[box.start.size() - 2];
                          if (!stream || stream->next_row() > row)
                            stream = std::make_shared<PngStream>(inputs.open(path));
                          while (stream->next_row() <= row) stream->read_band(chunk.bytes);
                          chunk.strides = strides_of(box.lengths);
                        });
  };
  return {{array_column({header, header.shape, reader})}, png.mark()};
}

StorePtr open_png(const Opening& opening) {
  const auto open = [&inputs = opening.inputs, is_slice = opening.files.size() > 1](
                        const std::filesystem::path& path) { return open_image(path, inputs, is_slice); };
  return array_store(opening, open, same_encoding(opening));
}

}  // namespace

Format png_format() {
  return {"PNG", [](const InputFile&, std::string_view head) { return head.starts_with("\x89PNG"); },
          open_png};
}

}  // namespace clustcmp
