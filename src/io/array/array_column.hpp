#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "clustcmp/io/label_column.hpp"
#include "io/array/stored_array.hpp"

namespace clustcmp {

/// A reader to which consecutive items are just one more box.
class BoxReader : public LabelReader {
 public:
  explicit BoxReader(std::uint64_t column_size) : column_size_(column_size) {}

  LabelRun read(std::uint64_t first, std::size_t count) final {
    return count == 0 ? LabelRun() : read_box(flat_box(column_size_, first, count));
  }
  LabelRun read_box(const Box& box) override = 0;

 private:
  std::uint64_t column_size_;
};

/// An array's elements as labels. Columns that give the elements another meaning derive from it.
class ArrayColumn : public LabelColumn {
 public:
  explicit ArrayColumn(StoredArray array) : array_(std::move(array)) {}

  [[nodiscard]] std::string description() const final { return array_.description; }
  [[nodiscard]] Shape shape() const final { return array_.shape; }
  [[nodiscard]] LabelType type() const override { return array_.element.label_type(); }
  [[nodiscard]] std::uint64_t next_border(std::uint64_t item) const final;
  [[nodiscard]] std::optional<Shape> tile(const Shape& array) const final;
  [[nodiscard]] std::unique_ptr<LabelReader> reader(LabelCoder& coder) const override;

 private:
  StoredArray array_;
};

/// Passes all of an array's elements to `visit` as text, some at a time.
void for_all_texts(const StoredArray& array,
                   const std::function<void(std::span<const std::string_view>)>& visit);

/// Throws Error for a problem with the item at `place` in `box`.
[[noreturn]] void throw_item_error(const std::string& description, const Box& box, std::size_t place,
                                   std::string_view problem);

}  // namespace clustcmp
