#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "clustcmp/core/labels/label_rules.hpp"
#include "column_source.hpp"

namespace clustcmp::python {

struct Rules {
  LabelRules reference;
  LabelRules candidate;
};

struct Tabulation {
  Table table;
  Count ignored_items = 0;
  std::vector<std::string> notes;
  std::optional<Spellings> reference_spellings;
  std::optional<Spellings> candidate_spellings;
};

/// The table of one batch, with labels read as the program reads them.
[[nodiscard]] Tabulation tabulate(const Batch& batch, const Rules& rules, const Execution& execution);

/// The table of one batch as scikit-learn sees it: texts are verbatim, and a missing label is an error.
[[nodiscard]] Tabulation tabulate_verbatim(const Batch& batch, const Execution& execution);

/// Counts batch after batch, in memory that follows the table. Threads may share it.
class Accumulator {
 public:
  /// If this throws, nothing of the batch has been counted.
  void add(const Batch& batch, const Execution& execution);
  /// The table of all batches so far.
  [[nodiscard]] Tabulation tabulate(const Rules& rules, const Execution& execution);

 private:
  void add_cells(const KeyedCounts& cells);
  void check_whole() const;

  std::mutex mutex_;
  KeyMaker reference_{"reference", LabelType::signed_integer};
  KeyMaker candidate_{"candidate", LabelType::signed_integer};
  Counter counter_;
  Count items_ = 0;
  Count missing_items_ = 0;
  bool whole_ = true;  // false while the counter is being changed, and for good if that fails
};

}  // namespace clustcmp::python
