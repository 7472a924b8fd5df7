#pragma once

#include "clustcmp/core/pairing/centroid.hpp"
#include "engine/items.hpp"

namespace clustcmp {

/// A row of numbers per item: one array whose first dimension is the items, or several flat columns.
struct Features {
  std::string description;
  std::vector<ColumnPtr> columns = {};

  [[nodiscard]] std::uint64_t rows() const { return columns.front()->shape().front(); }
  [[nodiscard]] std::size_t width() const;
};

/// Reads rows of features on one thread.
class FeatureReader {
 public:
  explicit FeatureReader(const Features& features);

  /// A missing value is NaN.
  [[nodiscard]] const Points& read(Range rows);
  /// Throws Error if a value of `row`, which was just read, is missing or infinite.
  void check_finite(std::uint64_t row) const;

 private:
  const Features& features_;
  std::vector<std::unique_ptr<ColumnReader>> readers_;
  std::uint64_t first_row_ = 0;
  Points points_;
};

/// Collective. Reads the items once more, in the features' order and each rank its share, and adds the
/// features of those that are in the table to their two clusters. `table` is null on all ranks but 0.
[[nodiscard]] FeatureSums sum_features(const Features& features, Items& items, const Table* table,
                                       const Run& run);

}  // namespace clustcmp
