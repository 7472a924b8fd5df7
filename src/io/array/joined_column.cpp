#include "io/array/joined_column.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/array/array_column.hpp"
#include "io/array/run_builder.hpp"

namespace clustcmp {
namespace {

/// Reads numbers and gives the keys of their digits, so that they can stand beside text, or negative
/// labels beside those of 2^63 and more.
class DigitsReader final : public BoxReader {
 public:
  DigitsReader(const LabelColumn& column, LabelCoder& text_coder)
      : BoxReader(column.size()),
        own_coder_(column.type()),
        numbers_(column.reader(own_coder_)),
        text_coder_(text_coder) {}

  LabelRun read_box(const Box& box) override {
    const LabelRun numbers = numbers_->read_box(box);
    std::visit([&](auto keys) { keys_.assign(keys.begin(), keys.end()); }, numbers.keys);
    const bool is_unsigned = own_coder_.type() == LabelType::unsigned_integer;
    for (Key& key : keys_) key = is_unsigned ? static_cast<Key>(key + unsigned_key_offset) : key;
    ElementDecoder decoder({is_unsigned ? Kind::unsigned_integer : Kind::signed_integer, sizeof(Key)});
    text_coder_.encode(decoder.texts(std::as_bytes(std::span(keys_))), keys_);
    return {std::span<const Key>(keys_), numbers.missing};
  }

 private:
  using Kind = ElementType::Kind;

  LabelCoder own_coder_;
  std::unique_ptr<LabelReader> numbers_;
  LabelCoder& text_coder_;
  Buffer<Key> keys_;
};

class JoinedColumn final : public LabelColumn {
 public:
  JoinedColumn(ColumnParts parts, Shape shape, std::string description)
      : parts_(std::move(parts)),
        shape_(std::move(shape)),
        description_(std::move(description)),
        type_(parts_.front()->type()) {
    for (const auto& part : parts_) {
      starts_.push_back(starts_.back() + part->size());
      if (part->type() != type_) type_ = std::max({type_, part->type(), LabelType::text});
    }
  }

  std::string description() const override { return description_; }
  Shape shape() const override { return shape_; }
  LabelType type() const override { return type_; }

  std::uint64_t next_border(std::uint64_t item) const override {
    if (item >= starts_.back()) return item;
    const std::size_t part = part_of(item);
    return starts_[part] + parts_[part]->next_border(item - starts_[part]);
  }

  std::optional<Shape> tile(const Shape& array) const override {
    if (array != squeezed(shape_)) return std::nullopt;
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

  std::unique_ptr<LabelReader> reader(LabelCoder& coder) const override {
    return std::make_unique<Reader>(*this, coder);
  }

 private:
  class Reader final : public BoxReader {
   public:
    Reader(const JoinedColumn& column, LabelCoder& coder)
        : BoxReader(column.size()), column_(column), coder_(coder) {}

    LabelRun read_box(const Box& box) override {
      const std::uint64_t row_items = column_.starts_.back() / box.array[0];
      const std::uint64_t end = box.start[0] + box.lengths[0];
      run_.clear();
      Box piece = box;
      for (std::uint64_t row = box.start[0]; row < end; row += piece.lengths[0]) {
        const std::size_t part = column_.part_of(row * row_items);
        piece.array = column_.part_shape(part, box.array);
        piece.start[0] = row - column_.starts_[part] / row_items;
        piece.lengths[0] = std::min(end - row, piece.array[0] - piece.start[0]);
        const LabelRun labels = reader_of(part).read_box(piece);
        if (piece.lengths[0] == box.lengths[0]) return labels;
        run_.append(labels);
      }
      return run_.run();
    }

   private:
    LabelReader& reader_of(std::size_t part) {
      const LabelColumn& column = *column_.parts_[part];
      if (open_part_ != &column) {
        reader_ = is_text(column.type()) == is_text(column_.type_)
                      ? column.reader(coder_)
                      : std::make_unique<DigitsReader>(column, coder_);
        open_part_ = &column;
      }
      return *reader_;
    }

    const JoinedColumn& column_;
    LabelCoder& coder_;
    const LabelColumn* open_part_ = nullptr;
    std::unique_ptr<LabelReader> reader_;
    RunBuilder run_;
  };

  [[nodiscard]] std::size_t part_of(std::uint64_t item) const {
    return std::ranges::upper_bound(starts_, item) - starts_.begin() - 1;
  }

  /// A part's shape if the whole is seen as `array`.
  [[nodiscard]] Shape part_shape(std::size_t part, Shape array) const {
    array[0] = (starts_[part + 1] - starts_[part]) / (starts_.back() / array[0]);
    return array;
  }

  ColumnParts parts_;
  Shape shape_;
  std::string description_;
  LabelType type_;
  std::vector<std::uint64_t> starts_{0};
};

Shape row_shape(const Shape& shape) { return squeezed({shape.begin() + 1, shape.end()}); }

}  // namespace

Shape stacked_shape(const ColumnParts& parts) {
  const LabelColumn* first = nullptr;
  const LabelColumn* misfit = nullptr;
  bool all_flat = true;
  std::uint64_t items = 0;
  for (const auto& part : parts) {
    if (part->size() == 0) continue;
    if (first == nullptr) first = part.get();
    if (misfit == nullptr && row_shape(part->shape()) != row_shape(first->shape())) misfit = part.get();
    all_flat &= squeezed(part->shape()).size() <= 1;
    items += part->size();
  }
  if (first == nullptr || (misfit != nullptr && all_flat)) return {items};
  if (misfit != nullptr) {
    throw Error(fmt::format("{} is {} and {} is {}, but files can only differ in the first dimension",
                            first->description(), shape_text(first->shape()), misfit->description(),
                            shape_text(misfit->shape())));
  }
  Shape shape = first->shape();
  shape[0] = items / volume(row_shape(shape));
  return shape;
}

std::unique_ptr<LabelColumn> join_columns(ColumnParts parts, Shape shape, std::string description) {
  if (volume(shape) == 0) return std::move(parts.front());
  std::erase_if(parts, [](const auto& part) { return part->size() == 0; });
  if (parts.size() == 1 && squeezed(parts.front()->shape()) == squeezed(shape))
    return std::move(parts.front());
  return std::make_unique<JoinedColumn>(std::move(parts), std::move(shape), std::move(description));
}

}  // namespace clustcmp
