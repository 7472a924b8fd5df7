#include "columns/stored_array.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/base/range.hpp"

namespace clustcmp {
namespace {

class ElementReader final : public ColumnReader {
 public:
  explicit ElementReader(const StoredArray& array)
      : array_(array), elements_(array.reader()), decoder_(array.element) {}

  void read(const Box& box, const Visit& visit) override {
    // Padded text can be thousands of bytes an item.
    constexpr std::uint64_t piece_bytes = 1 << 20;
    const std::uint64_t most = piece_bytes / array_.element.size;
    if (box.size() <= most) return read_whole(box, visit);
    for_each_piece(box, box.start, run_shape(box.lengths, most),
                   [&](const Box& piece) { read_whole(piece, visit); });
  }

 private:
  void read_whole(const Box& box, const Visit& visit) {
    try {
      visit({decoder_.decode(elements_->read(box))});
    } catch (const BadValue& bad) {
      throw ItemError(array_.description, box.item(bad.place), bad);
    }
  }

  const StoredArray& array_;
  std::unique_ptr<ArrayReader> elements_;
  ElementDecoder decoder_;
};

class ArrayColumn final : public Column {
 public:
  explicit ArrayColumn(StoredArray array)
      : Column(array.description, array.shape, array.element.label_type()), array_(std::move(array)) {}

  std::unique_ptr<ColumnReader> reader() const override { return std::make_unique<ElementReader>(array_); }

  std::uint64_t next_border(std::uint64_t item) const override {
    const auto first_long = std::ranges::find_if(shape(), [](std::uint64_t length) { return length != 1; });
    if (array_.chunk.empty() || first_long == shape().end()) return item;
    const auto axis = first_long - shape().begin();
    const std::uint64_t layer = std::min(array_.chunk[axis], shape()[axis]) * strides_of(shape())[axis];
    return std::min(size(), divide_up(item, layer) * layer);
  }

  std::optional<Shape> tile(const Shape& array) const override {
    if (array_.chunk.empty()) return Shape(array.size(), 1);
    if (squeezed(array) != squeezed(shape())) return std::nullopt;
    return tile_seen_as(array_.chunk, shape(), array);
  }

 private:
  StoredArray array_;
};

}  // namespace

void ArrayHeader::check_limits() const {
  const auto refuse = [&](std::string_view limit) {
    throw Error(fmt::format("{} has {}, which is the limit", description, limit));
  };
  if (shape.size() > max_dimensions) refuse(fmt::format("more than {} dimensions", max_dimensions));
  if (element.size > max_element_bytes) refuse(fmt::format("more than {} bytes a label", max_element_bytes));
  std::int64_t bytes = static_cast<std::int64_t>(element.size);
  for (const std::uint64_t length : shape) {
    if (__builtin_mul_overflow(bytes, length, &bytes)) refuse("more than 2^63 bytes");
  }
}

ColumnPtr array_column(StoredArray array) { return std::make_shared<ArrayColumn>(std::move(array)); }

}  // namespace clustcmp
