#pragma once

#include <bit>
#include <cstdint>

#include "clustcmp/core/table/table.hpp"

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
    for (Word& word : words_) {
      word.before = size_;
      size_ += count_bits(word.has_slot);
    }
  }

  [[nodiscard]] ClusterId size() const { return size_; }

  /// A column without a slot has one cell.
  [[nodiscard]] bool has_slot(ClusterId column) const {
    return words_.empty() || (words_[column / word_bits].has_slot & bit_of(column)) != 0;
  }

  /// The slot of a column that has one.
  [[nodiscard]] ClusterId of(ClusterId column) const {
    if (words_.empty()) return column;
    const Word word = words_[column / word_bits];
    return word.before + count_bits(word.has_slot & (bit_of(column) - 1));
  }

  /// For prefetching, with no branch to mispredict: the column's slot if it has one, else 0.
  [[nodiscard]] ClusterId near(ClusterId column) const { return of(column) * has_slot(column); }

  /// Calls `visit(column)` for each slot in turn.
  template <class Visit>
  void for_each(Visit visit) const {
    for (ClusterId column = 0; words_.empty() && column < size_; ++column) visit(column);
    for (ClusterId word = 0; word < words_.size(); ++word) {
      for (std::uint32_t bits = words_[word].has_slot; bits != 0; bits &= bits - 1) {
        visit(word * word_bits + std::countr_zero(bits));
      }
    }
  }

 private:
  static constexpr ClusterId word_bits = 32;

  struct Word {
    std::uint32_t has_slot;
    std::uint32_t before;  // the slots of earlier words; at first, the columns seen so far
  };

  static std::uint32_t bit_of(ClusterId column) { return std::uint32_t{1} << column % word_bits; }

  /// Without a popcount instruction in the baseline, std::popcount is a call that spills every register.
  static std::uint32_t count_bits(std::uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
  }

  Buffer<Word> words_;  // empty if every column has a slot
  ClusterId size_;
};

}  // namespace clustcmp
