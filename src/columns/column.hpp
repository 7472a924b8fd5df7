#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/labels/label_coder.hpp"
#include "columns/box.hpp"

namespace clustcmp {

using Texts = std::span<const std::string_view>;

/// Values in the type that they are stored in.
using Values = std::variant<Texts, std::span<const std::int8_t>, std::span<const std::uint8_t>,
                            std::span<const std::int16_t>, std::span<const std::uint16_t>,
                            std::span<const std::int32_t>, std::span<const std::uint32_t>,
                            std::span<const std::int64_t>, std::span<const std::uint64_t>,
                            std::span<const float>, std::span<const double>, std::span<const long double>>;

/// Some of a column's items. A column of text may give numbers, which then stand for their digits.
struct Piece {
  Values values;
  /// Ascending places whose value means nothing. NaN is missing too.
  std::span<const std::uint32_t> missing = {};
  /// If set, each value is a place among these names or -1. A name with no data is missing, as -1 is.
  const std::vector<std::string_view>* categories = nullptr;
  /// Tells apart the lists of names that come and go at one address.
  std::uint64_t edition = 0;

  [[nodiscard]] std::size_t size() const {
    return std::visit([](auto span) { return span.size(); }, values);
  }
};

/// One thread's way into a column. It is fastest when each read starts where the last one ended.
class ColumnReader {
 public:
  using Visit = std::function<void(const Piece&)>;

  virtual ~ColumnReader() = default;
  /// Passes the items of a box to `visit` in C order, in one piece or several. A piece lasts until the next
  /// one. The box is not empty, and is flat unless the column has a tile for its array.
  virtual void read(const Box& box, const Visit& visit) = 0;
};

/// The reader that calls `read(box, visit)`.
template <class Read>
[[nodiscard]] std::unique_ptr<ColumnReader> make_reader(Read read) {
  struct Reader final : ColumnReader {
    explicit Reader(Read function) : call(std::move(function)) {}
    void read(const Box& box, const Visit& visit) override { call(box, visit); }
    Read call;
  };
  return std::make_unique<Reader>(std::move(read));
}

/// The number of items whose keys stay in the cache while they are counted.
inline constexpr std::uint64_t block_items = 1 << 15;

/// A value per item, in C order: all that a format has to provide. It is immutable, and holds no file open.
class Column {
 public:
  Column(std::string description, Shape shape, LabelType type)
      : description_(std::move(description)), shape_(std::move(shape)), type_(type) {}
  virtual ~Column() = default;

  /// The file and name, for messages.
  [[nodiscard]] const std::string& description() const { return description_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::uint64_t size() const { return volume(shape_); }
  [[nodiscard]] LabelType type() const { return type_; }

  /// Any thread may call this, for a reader of its own. The column must outlive it.
  [[nodiscard]] virtual std::unique_ptr<ColumnReader> reader() const = 0;

  /// The first item, from `item` on, at which a reader can start without decoding earlier ones.
  [[nodiscard]] virtual std::uint64_t next_border(std::uint64_t item) const { return item; }
  /// The pieces in which the items are stored, if they are seen as an array of shape `array`: all ones if
  /// any box will do, and nothing if they have to be read in order.
  [[nodiscard]] virtual std::optional<Shape> tile(const Shape& /*array*/) const { return std::nullopt; }
  /// The most items to read at a time, if the columns beside this one are to share the work of decoding.
  [[nodiscard]] virtual std::uint64_t grain() const { return block_items; }
  /// The items that this rank has unpacked, if the ranks unpack one share each. See share_of.
  [[nodiscard]] virtual std::optional<Range> held_items() const { return std::nullopt; }
  /// False only if none of `items` is `text`, where there is a quicker way to tell than reading them all.
  [[nodiscard]] virtual bool may_hold(std::string_view /*text*/, Range /*items*/,
                                      const Execution& /*execution*/) const {
    return true;
  }
  /// Where it starts in the array that it is a slice of.
  [[nodiscard]] virtual Shape origin() const { return Shape(shape_.size()); }
  /// The shape of each file that it is made of.
  [[nodiscard]] virtual std::vector<Shape> file_shapes() const { return {shape_}; }

 private:
  std::string description_;
  Shape shape_;
  LabelType type_;
};

using ColumnPtr = std::shared_ptr<const Column>;

/// What a visitor throws for a value that it cannot take. The reader, which knows where the piece came
/// from, makes an ItemError of it.
struct BadValue {
  std::size_t place = 0;  // in the piece
  std::string problem;
  std::string number = {};  // the value, if its fault is that it is no whole number
};

class ItemError : public Error {
 public:
  ItemError(const std::string& description, std::uint64_t item, const BadValue& bad)
      : Error(description + ", at index " + std::to_string(item) + ": " + bad.problem),
        column(description),
        index(item),
        number(bad.number) {}

  std::string column;
  std::uint64_t index;
  std::string number;
};

}  // namespace clustcmp
