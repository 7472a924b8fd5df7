#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clustcmp/io/label_column.hpp"
#include "clustcmp/io/read_table.hpp"
#include "io/features/feature_rows.hpp"
#include "io/ids/id_column.hpp"

namespace clustcmp {

/// Columns of one size, in which each place is the same item.
struct LinedUp {
  std::shared_ptr<const LabelColumn> reference;
  std::shared_ptr<const LabelColumn> candidate;
  /// Null if each item counts once. Its type is signed_integer and its keys are the counts; whoever reads
  /// it refuses negative and missing ones.
  std::shared_ptr<const LabelColumn> counts;
  std::string reference_source;  // for the result
  std::string candidate_source;
  std::string aligned_by;  // "position" or "id"
  /// After a join, each place's row in either source; null where that is the place itself.
  std::shared_ptr<const Buffer<std::uint32_t>> reference_rows;
  std::shared_ptr<const Buffer<std::uint32_t>> candidate_rows;
  std::optional<FeatureRows> features;
  std::shared_ptr<const Buffer<std::uint32_t>> feature_rows;  // as the two above
  Count unmatched_items = 0;  // whose id one side lacks; the columns do not hold them
  std::vector<std::string> notes;
};

/// Finds and opens the sources that `options` names, and lines their items up by id or by position.
/// It does not communicate. Two arrays of ids that agree within `share` go by position; with the whole as
/// its share, it gives the same on every rank. Throws Error for bad input.
[[nodiscard]] LinedUp line_up(const InputOptions& options, const Execution& execution, RowShare share = {});

}  // namespace clustcmp
