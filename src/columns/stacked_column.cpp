#include "columns/stacked_column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace clustcmp {
namespace {

/// Parts of different types are all read as text, which also holds -1 beside 2^63.
LabelType common_type(const std::vector<ColumnPtr>& parts) {
  LabelType type = parts.front()->type();
  for (const ColumnPtr& part : parts) {
    if (part->type() != type) type = std::max({type, part->type(), LabelType::text});
  }
  return type;
}

class StackedColumn final : public Column {
 public:
  StackedColumn(std::vector<ColumnPtr> parts, Shape shape, std::string description, bool are_files)
      : Column(std::move(description), std::move(shape), common_type(parts)),
        parts_(std::move(parts)),
        are_files_(are_files) {
    for (const ColumnPtr& part : parts_) starts_.push_back(starts_.back() + part->size());
  }

  std::vector<Shape> file_shapes() const override {
    if (!are_files_) return {shape()};
    std::vector<Shape> shapes(parts_.size());
    std::ranges::transform(parts_, shapes.begin(), &Column::shape);
    return shapes;
  }

  std::uint64_t next_border(std::uint64_t item) const override {
    if (item >= starts_.back()) return item;
    const std::size_t part = part_of(item);
    return starts_[part] + parts_[part]->next_border(item - starts_[part]);
  }

  std::optional<Shape> tile(const Shape& array) const override {
    if (array != squeezed(shape())) return std::nullopt;
    Shape largest(array.size(), 1);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      const std::optional<Shape> own = parts_[part]->tile(part_shape(part, array));
      if (!own) return std::nullopt;
      std::ranges::transform(largest, *own, largest.begin(), std::ranges::max);
    }
    // Each tile opens its file anew, which has to be worth it.
    constexpr std::uint64_t items_per_opening = 1 << 21;
    return volume(largest) == 1 ? largest : grown(largest, array, items_per_opening);
  }

  std::unique_ptr<ColumnReader> reader() const override {
    return make_reader([this, open_part = SIZE_MAX, reader = std::unique_ptr<ColumnReader>()](
                           const Box& box, const ColumnReader::Visit& visit) mutable {
      const std::uint64_t row_items = starts_.back() / box.array[0];
      const std::uint64_t end = box.start[0] + box.lengths[0];
      Box piece = box;
      for (std::uint64_t row = box.start[0]; row < end; row += piece.lengths[0]) {
        const std::size_t part = part_of(row * row_items);
        piece.array = part_shape(part, box.array);
        piece.start[0] = row - starts_[part] / row_items;
        piece.lengths[0] = std::min(end - row, piece.array[0] - piece.start[0]);
        if (std::exchange(open_part, part) != part) reader = parts_[part]->reader();
        reader->read(piece, visit);
      }
    });
  }

 private:
  [[nodiscard]] std::size_t part_of(std::uint64_t item) const {
    return std::ranges::upper_bound(starts_, item) - starts_.begin() - 1;
  }

  /// A part's shape if the whole is seen as `array`.
  [[nodiscard]] Shape part_shape(std::size_t part, Shape array) const {
    array[0] = (starts_[part + 1] - starts_[part]) / (starts_.back() / array[0]);
    return array;
  }

  std::vector<ColumnPtr> parts_;
  bool are_files_;
  std::vector<std::uint64_t> starts_{0};
};

Shape row_shape(const Shape& shape) { return squeezed({shape.begin() + 1, shape.end()}); }

Shape stacked_shape(const std::vector<ColumnPtr>& parts, bool may_differ) {
  const Column* first = nullptr;
  const Column* misfit = nullptr;
  bool all_flat = true;
  std::uint64_t items = 0;
  for (const auto& part : parts) {
    if (part->size() == 0) continue;
    if (first == nullptr) first = part.get();
    if (misfit == nullptr && row_shape(part->shape()) != row_shape(first->shape())) misfit = part.get();
    all_flat &= squeezed(part->shape()).size() <= 1;
    items += part->size();
  }
  if (first == nullptr || (misfit != nullptr && (all_flat || may_differ))) return {items};
  if (misfit != nullptr) {
    throw Error(
        fmt::format("{} is {} and {} is {}, but files can only differ in the first dimension unless they are "
                    "compared file by file",
                    first->description(), shape_text(first->shape()), misfit->description(),
                    shape_text(misfit->shape())));
  }
  Shape shape = first->shape();
  shape[0] = items / volume(row_shape(shape));
  return shape;
}

ColumnPtr stack(std::vector<ColumnPtr> parts, Shape shape, std::string description, bool are_files) {
  if (volume(shape) == 0) return parts.front();
  std::erase_if(parts, [](const ColumnPtr& part) { return part->size() == 0; });
  if (parts.size() == 1 && squeezed(parts.front()->shape()) == squeezed(shape)) return parts.front();
  return std::make_shared<StackedColumn>(std::move(parts), std::move(shape), std::move(description),
                                         are_files);
}

}  // namespace

ColumnPtr stacked_column(std::vector<ColumnPtr> parts, Shape shape, std::string description) {
  return stack(std::move(parts), std::move(shape), std::move(description), false);
}

ColumnPtr stacked_files(std::vector<ColumnPtr> parts, std::string description, bool may_differ) {
  Shape shape = stacked_shape(parts, may_differ);
  return stack(std::move(parts), std::move(shape), std::move(description), true);
}

}  // namespace clustcmp
