#pragma once

#include <memory_resource>

#include "clustcmp/core/base/range.hpp"
#include "columns/column.hpp"

namespace clustcmp {

/// Copies of texts.
class TextList {
 public:
  void clear() {
    views_.clear();
    bytes_.release();
  }
  /// A text with no data, which is a missing one, stays so.
  void append(std::string_view text);
  [[nodiscard]] const std::vector<std::string_view>& views() const { return views_; }

 private:
  static constexpr std::size_t first_bytes = 1 << 12;

  std::pmr::monotonic_buffer_resource bytes_{first_bytes};
  std::vector<std::string_view> views_;
};

/// Reads a column as text, on one thread. Numbers are written out, and a missing value has no data.
class TextReader {
 public:
  /// Gets the texts of consecutive items, from `item` on.
  using Visit = std::function<void(std::uint64_t item, Texts texts)>;

  explicit TextReader(const Column& column) : size_(column.size()), reader_(column.reader()) {}

  void read(Range items, const Visit& visit);
  /// Appends to `list`.
  void read(Range items, TextList& list);
  [[nodiscard]] ColumnReader& pieces() { return *reader_; }

 private:
  [[nodiscard]] Texts texts_of(const Piece& piece);

  std::uint64_t size_;
  std::unique_ptr<ColumnReader> reader_;
  std::vector<std::string_view> texts_;
  Buffer<char> digits_;
};

[[nodiscard]] std::string text_at(const Column& column, std::uint64_t item);

}  // namespace clustcmp
