#pragma once

#include <mutex>

#include "engine/read_tables.hpp"

// Columns that line up by position, which the engine counts without a plan.

namespace clustcmp::python {

/// Columns of one size.
struct Batch {
  ColumnPtr reference;
  ColumnPtr candidate;
  ColumnPtr counts;  // may be null
};

/// The table of one batch as scikit-learn sees it: texts are verbatim, and a missing label is an error.
[[nodiscard]] Reading read_verbatim(const Batch& batch, const Execution& execution);

struct CountedBatches {
  LabelledCounts counts;  // text is not yet read by value
  Count items = 0;        // with a label or not
  std::array<LabelType, 2> types = {};
};

/// Counts batch after batch, in memory that follows the table. Threads may share it.
class Accumulator {
 public:
  /// If this throws, nothing of the batch has been counted.
  void add(const Batch& batch, const Execution& execution);
  void add(const CountedBatches& batches);
  [[nodiscard]] CountedBatches total(const Execution& execution);
  /// The table of all batches so far.
  [[nodiscard]] Reading read(const InputOptions& options, const Execution& execution);

 private:
  struct Side {
    LabelCoder coder{LabelType::exact_text};     // spelled out, labels of all types fit together
    LabelType type = LabelType::signed_integer;  // the last in LabelType of those so far
  };

  void add_cells(const Matrix<Count>& cells, std::span<const Key> rows, std::span<const Key> columns);
  void check_intact() const;

  std::mutex mutex_;
  std::array<Side, 2> sides_;
  Counter counter_;
  Count items_ = 0;        // with a label or not
  bool is_intact_ = true;  // false while the counter is being changed, and for good if that fails
};

}  // namespace clustcmp::python
