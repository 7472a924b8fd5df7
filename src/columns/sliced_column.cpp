#include "columns/sliced_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/labels/number_text.hpp"

namespace clustcmp {
namespace {

/// Nothing if `text` is neither an index within the length nor two bounds.
std::optional<Range> range_of(std::string_view text, std::uint64_t length) {
  const auto place = [&](std::string_view bound, WholeNumber fallback) -> std::optional<WholeNumber> {
    if (trim_spaces(bound).empty()) return fallback;
    const std::optional<WholeNumber> number = parse_whole_number(trim_spaces(bound));
    return number && *number < 0 ? *number + length : number;
  };
  const std::size_t colon = text.find(':');
  const std::optional<WholeNumber> begin =
      place(text.substr(0, colon), colon == std::string_view::npos ? -1 : 0);
  if (!begin || (colon == std::string_view::npos && (*begin < 0 || *begin >= length))) return std::nullopt;
  const std::optional<WholeNumber> end =
      colon == std::string_view::npos ? *begin + 1 : place(text.substr(colon + 1), length);
  if (!end) return std::nullopt;
  const auto first = static_cast<std::uint64_t>(std::clamp<WholeNumber>(*begin, 0, length));
  return Range{first, static_cast<std::uint64_t>(std::clamp<WholeNumber>(*end, first, length))};
}

Box box_of(const Column& array, const std::string& slice) {
  const Shape& shape = array.shape();
  std::vector<std::string> parts;
  std::istringstream stream(slice);
  for (std::string part; std::getline(stream >> std::ws, part, ',');) parts.emplace_back(trim_spaces(part));
  const auto ellipsis = std::ranges::find(parts, "...");
  const auto rest = ellipsis == parts.end() ? ellipsis : parts.erase(ellipsis);
  parts.insert(rest, shape.size() - std::min(shape.size(), parts.size()), ":");
  Box box{shape};
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    const std::optional<Range> range =
        axis < shape.size() ? range_of(parts[axis], shape[axis]) : std::nullopt;
    if (!range) {
      throw Error(fmt::format(
          "[{}] is no slice of {}, which is {}; give an index or START:STOP for each dimension, with no step",
          slice, array.description(), shape_text(shape)));
    }
    box.start.push_back(range->begin);
    box.lengths.push_back(range->size());
  }
  return box;
}

class SlicedColumn final : public Column {
 public:
  SlicedColumn(ColumnPtr array, Box part, const std::string& slice)
      : Column(array->description() + "[" + slice + "]", part.lengths, array->type()),
        array_(std::move(array)),
        part_(std::move(part)),
        long_shape_(squeezed(array_->shape())),
        tile_(long_shape_.size() > 1 ? array_->tile(long_shape_) : std::nullopt) {}

  Shape origin() const override { return part_.start; }
  std::vector<Shape> file_shapes() const override { return array_->file_shapes(); }

  std::uint64_t next_border(std::uint64_t item) const override {
    if (item == 0 || item >= size() || shape()[0] == 1) return item;
    const std::uint64_t row_items = size() / shape()[0];
    const std::uint64_t whole_row_items = array_->size() / part_.array[0];
    const std::uint64_t border =
        array_->next_border((part_.start[0] + divide_up(item, row_items)) * whole_row_items);
    return std::min(size(), (divide_up(border, whole_row_items) - part_.start[0]) * row_items);
  }

  std::optional<Shape> tile(const Shape& array) const override {
    // Tiles that start off the chunks' grid share the chunks at their edges, so they are made wider.
    constexpr std::uint64_t chunks_per_shifted_tile = 4;
    if (!tile_ || squeezed(array) != squeezed(shape())) return std::nullopt;
    Shape tile = tile_seen_as(*tile_, long_shape_, part_.array);
    for (std::size_t axis = 1; axis < tile.size(); ++axis) {
      if (part_.start[axis] % tile[axis] != 0) tile[axis] *= chunks_per_shifted_tile;
    }
    return tile_seen_as(tile, shape(), array);
  }

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader(
        [this, reader = array_->reader()](const Box& wanted, const ColumnReader::Visit& visit) {
          for (Box box : wanted.boxes_in(shape())) {
            box.array = part_.array;
            std::ranges::transform(box.start, part_.start, box.start.begin(), std::plus());
            read_box(*reader, box, visit);
          }
        });
  }

 private:
  /// An array that has to be read in order is read a line at a time.
  void read_box(ColumnReader& reader, const Box& box, const ColumnReader::Visit& visit) const {
    if (tile_) return reader.read(box.seen_as(long_shape_), visit);
    Shape line(box.lengths.size(), 1);
    for (std::size_t axis = line.size(); axis-- > 0;) {
      line[axis] = box.lengths[axis];
      if (line[axis] != box.array[axis]) break;
    }
    for_each_piece(box, box.start, line, [&](const Box& piece) {
      reader.read(flat_box(array_->size(), piece.item(0), piece.size()), visit);
    });
  }

  ColumnPtr array_;
  Box part_;
  Shape long_shape_;           // the array's, without the dimensions of length 1
  std::optional<Shape> tile_;  // nothing if the array has to be read in order
};

}  // namespace

ColumnPtr sliced_column(ColumnPtr array, const std::string& slice) {
  Box part = box_of(*array, slice);
  return std::make_shared<SlicedColumn>(std::move(array), std::move(part), slice);
}

}  // namespace clustcmp
