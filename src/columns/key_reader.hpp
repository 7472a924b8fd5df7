#pragma once

#include "columns/column.hpp"

namespace clustcmp {

/// The labels of some items, valid until their reader's next call.
struct LabelRun {
  Keys keys;
  std::span<const std::uint32_t> missing = {};  // ascending places in `keys` whose item has no label
};

/// Reads a column as labels, on one thread. A number with a fraction throws ItemError.
class KeyReader {
 public:
  /// The coder is of the column's type, or of text.
  KeyReader(const Column& column, LabelEncoder& coder) : reader_(column.reader()), coder_(coder) {}

  [[nodiscard]] LabelRun read(const Box& box);

 private:
  void add(Texts texts, std::span<Key> keys);
  template <class Number>
  void add(std::span<const Number> numbers, std::span<Key> keys);
  template <class Real>
  void add_reals(std::span<const Real> numbers, std::span<Key> keys);
  template <class Code>
  void add_codes(std::span<const Code> codes, const Piece& piece, std::span<Key> keys);
  void spell_for_text(std::span<Key> keys, bool is_unsigned);
  [[nodiscard]] std::optional<Keys> as_stored(const Values& values);

  std::unique_ptr<ColumnReader> reader_;
  LabelEncoder& coder_;
  Buffer<Key> keys_;
  Buffer<std::int32_t> narrow_keys_;
  std::vector<std::uint32_t> missing_;
  std::span<const std::uint32_t> listed_missing_;  // the missing places that the piece at hand lists
  std::vector<std::uint32_t> found_missing_;       // and those that its values show

  const std::vector<std::string_view>* categories_ = nullptr;
  std::uint64_t edition_ = 0;
  std::uint64_t coded_items_ = 0;  // read with these categories
  Buffer<Key> category_keys_;
};

}  // namespace clustcmp
