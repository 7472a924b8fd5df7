#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include "clustcmp/core/base/range.hpp"
#include "clustcmp/core/table/count_row.hpp"

// Rows travel as words, in ascending order. Each has a head, its listed counts, their columns, and then any
// bytes.
namespace clustcmp {

using Word = std::uint64_t;
using Words = std::span<const Word>;

[[nodiscard]] constexpr std::size_t words_for(std::size_t bytes) { return divide_up(bytes, sizeof(Word)); }

/// Makes room for `count` more words, and returns the first.
inline Word* extend(Buffer<Word>& words, std::size_t count) {
  words.resize(words.size() + count);
  return words.data() + words.size() - count;
}

struct RowHead {
  ClusterId row;
  ClusterId listed : 31;
  ClusterId is_narrow : 1;
};

[[nodiscard]] constexpr std::size_t row_words(std::size_t narrow, std::size_t listed) {
  return words_for(sizeof(RowHead) + listed * listed_cell_bytes + narrow);
}
[[nodiscard]] inline std::size_t row_words(const RowView<Count>& cells) {
  return row_words(cells.narrow.size(), cells.columns.size());
}

class RowReader {
 public:
  RowReader(Words words, ClusterId column_count) : rest_(words), column_count_(column_count) { read_head(); }

  /// The current row's number, or no_cluster after the last.
  [[nodiscard]] ClusterId row() const { return head_.row; }
  [[nodiscard]] RowView<Count> cells() const {
    const Count* counts = &rest_[0] + 1;
    const auto* columns = reinterpret_cast<const ClusterId*>(counts + head_.listed);
    const auto* narrow = reinterpret_cast<const std::uint8_t*>(columns + head_.listed);
    return {{narrow, narrow_size()}, {columns, head_.listed}, {counts, head_.listed}};
  }
  [[nodiscard]] Words words() const { return rest_.first(row_words(narrow_size(), head_.listed)); }
  /// The words from the current row on.
  [[nodiscard]] Words rest() const { return rest_; }

  void advance() {
    rest_ = rest_.subspan(words().size());
    read_head();
  }

 private:
  void read_head() { head_ = rest_.empty() ? RowHead{no_cluster, 0, 0} : std::bit_cast<RowHead>(rest_[0]); }
  [[nodiscard]] std::size_t narrow_size() const { return head_.is_narrow != 0 ? column_count_ : 0; }

  Words rest_;
  ClusterId column_count_;
  RowHead head_{};
};

/// Appends rows to a buffer. Each call returns false if the row would take it past `limit` words.
class RowWriter {
 public:
  explicit RowWriter(Buffer<Word>& words, std::size_t limit = SIZE_MAX) : words_(words), limit_(limit) {}

  bool append(ClusterId row, const RowView<Count>& cells) {
    const std::size_t size = row_words(cells);
    if (words_.size() + size > limit_) return false;
    Word* const place = extend(words_, size);
    place[size - 1] = 0;
    const auto listed = static_cast<ClusterId>(cells.columns.size());
    place[0] = std::bit_cast<Word>(RowHead{row, listed, cells.narrow.empty() ? 0U : 1U});
    put(put(put(reinterpret_cast<std::byte*>(place + 1), cells.weights), cells.columns), cells.narrow);
    return true;
  }

  bool append(Words rows) {
    if (words_.size() + rows.size() > limit_) return false;
    std::ranges::copy(rows, extend(words_, rows.size()));
    return true;
  }

 private:
  template <class T>
  static std::byte* put(std::byte* place, std::span<const T> values) {
    if (values.size() != 1) return std::ranges::copy(std::as_bytes(values), place).out;
    std::memcpy(place, values.data(), sizeof(T));  // needs no call
    return place + sizeof(T);
  }

  Buffer<Word>& words_;
  std::size_t limit_;
};

/// Adds up two sequences of rows.
class RowMerger {
 public:
  explicit RowMerger(ClusterId column_count)
      : column_count_(column_count), sum_(column_count), form_(column_count) {}

  /// Merges the rows below `end`. Returns `end`, or the first row that did not fit.
  ClusterId merge(Words left_words, Words right_words, ClusterId end, RowWriter merged) {
    RowReader left(left_words, column_count_);
    RowReader right(right_words, column_count_);
    for (ClusterId row = 0; (row = std::min(left.row(), right.row())) < end;) {
      if (left.row() == right.row()) {
        const RowView<Count> sum = sum_.sum(left.cells(), right.cells());
        if (!merged.append(row, sum.narrow.empty() ? form_.smallest_form(sum) : sum)) return row;
      } else if (!merged.append(left.row() == row ? left.words() : right.words())) {
        return row;
      }
      if (left.row() == row) left.advance();
      if (right.row() == row) right.advance();
    }
    return end;
  }

 private:
  ClusterId column_count_;
  CountRow sum_;
  CountRow form_;
};

}  // namespace clustcmp
