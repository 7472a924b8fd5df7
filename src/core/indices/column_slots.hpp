#pragma once

#include <bit>
#include <cstdint>

#include "clustcmp/core/table.hpp"

namespace clustcmp {

/// Numbers the columns that need running sums. A column with one cell needs none, and where there are
/// millions of clusters most are of that kind.
class ColumnSlots {
 public:
  explicit ColumnSlots(const Table& table) : size_(table.columns()) {
    const MatrixArrays<Count>& arrays = table.counts().arrays();
    if (!arrays.narrow.empty() || table.cells() >= std::uint64_t{2} * table.columns()) return;
    words_.assign(table.columns() / word_bits + 1, {0, 0});
    for (const ClusterId column : arrays.columns) {
      Word& word = words_[column / word_bits];
      word.has_slot |= word.before & bit_of(column);
      word.before |= bit_of(column);
    }
    size_ = 0;
    for (Word& word : words_) word.before = size_, size_ += std::popcount(word.has_slot);
  }

  [[nodiscard]] ClusterId size() const { return size_; }

  /// Slots ascend with the columns. Gives no_cluster for a column that has none, and so one cell.
  [[nodiscard]] ClusterId of(ClusterId column) const {
    if (words_.empty()) return column;
    const Word word = words_[column / word_bits];
    if ((word.has_slot & bit_of(column)) == 0) return no_cluster;
    return word.before + std::popcount(word.has_slot & (bit_of(column) - 1));
  }

 private:
  static constexpr ClusterId word_bits = 32;

  struct Word {
    std::uint32_t has_slot;
    std::uint32_t before;  // the slots of earlier words; at first, the columns seen so far
  };

  static std::uint32_t bit_of(ClusterId column) { return std::uint32_t{1} << column % word_bits; }

  Buffer<Word> words_;  // empty if every column has a slot
  ClusterId size_;
};

}  // namespace clustcmp
