#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clustcmp/core/labels/label_coder.hpp"
#include "clustcmp/io/box.hpp"

namespace clustcmp {

/// The labels of consecutive items, valid until their reader's next call.
struct LabelRun {
  Keys keys;
  std::span<const std::uint32_t> missing = {};  // ascending places in `keys` whose item has no label
};

/// One thread's way into a column. It is fastest when each read starts where the last one ended.
class LabelReader {
 public:
  virtual ~LabelReader() = default;
  [[nodiscard]] virtual LabelRun read(std::uint64_t first, std::size_t count) = 0;
  /// The box holds consecutive items, unless the column has a tile for the box's array.
  [[nodiscard]] virtual LabelRun read_box(const Box& box) { return read(box.item(0), box.size()); }
};

/// A label per item: all that a file format has to provide.
class LabelColumn {
 public:
  virtual ~LabelColumn() = default;

  /// The file and name, for messages.
  [[nodiscard]] virtual std::string description() const = 0;
  /// Items are numbered in C order.
  [[nodiscard]] virtual Shape shape() const = 0;
  [[nodiscard]] virtual LabelType type() const = 0;
  /// The first item, from `item` on, at which a reader can start without decoding earlier ones.
  [[nodiscard]] virtual std::uint64_t next_border(std::uint64_t item) const { return item; }
  /// The pieces in which the items are stored, if they are seen as an array of shape `array`: all ones if
  /// any box will do, and nothing if they have to be read in order.
  [[nodiscard]] virtual std::optional<Shape> tile(const Shape& /*array*/) const { return std::nullopt; }
  /// A reader whose keys are those of `coder`. Any thread may call this.
  [[nodiscard]] virtual std::unique_ptr<LabelReader> reader(LabelCoder& coder) const = 0;

  [[nodiscard]] std::uint64_t size() const { return volume(shape()); }
};

}  // namespace clustcmp
