#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "key_maker.hpp"

namespace clustcmp::python {

/// A label per item, read from where Python holds it, without the GIL.
class Column {
 public:
  Column(std::size_t size, LabelType type) : size_(size), type_(type) {}
  virtual ~Column() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] LabelType type() const { return type_; }

  /// All the labels, if they are stored as the keys of signed integers and none is missing; else empty.
  [[nodiscard]] virtual Keys stored_keys() const { return {}; }
  /// Is called once, before threads start to read.
  virtual void prepare(KeyMaker& /*maker*/) {}
  /// Fills `run` from item `first` on, and passes over the items already marked as missing.
  virtual void read(std::size_t first, KeyRun run, KeyMaker& maker) const = 0;

 private:
  std::size_t size_;
  LabelType type_;
};

using ColumnPtr = std::shared_ptr<Column>;

/// How many items a read should cover, so that their keys stay in the cache.
inline constexpr std::size_t run_items = 1 << 13;

enum class NumberKind { signed_integer, unsigned_integer, real };

/// An array of numbers of any shape, whose items are taken in C order.
struct NumberArray {
  const void* data = nullptr;
  NumberKind kind = NumberKind::signed_integer;
  std::size_t item_bytes = 0;
  std::vector<std::size_t> shape;       // at least one length
  std::vector<std::ptrdiff_t> strides;  // in items
};

// The columns below only view their data, which the caller keeps alive.

[[nodiscard]] ColumnPtr number_column(NumberArray array);
/// Texts of `width` characters, padded with zeros: bytes (char) or UTF-32 (char32_t).
template <class Char>
[[nodiscard]] ColumnPtr padded_text_column(const Char* characters, std::size_t size, std::size_t width);
[[nodiscard]] ColumnPtr list_column(std::span<const Key> numbers);
[[nodiscard]] ColumnPtr list_column(std::span<const std::string_view> texts);
/// `labels`, less the items whose byte in `missing` is set.
[[nodiscard]] ColumnPtr masked_column(ColumnPtr labels, const std::uint8_t* missing);
/// Item i has the label categories[codes[i]], and none if its code is negative.
[[nodiscard]] ColumnPtr coded_column(ColumnPtr codes, ColumnPtr categories);
/// Columns of one type, end to end.
[[nodiscard]] ColumnPtr joined_column(std::vector<ColumnPtr> parts);

}  // namespace clustcmp::python
