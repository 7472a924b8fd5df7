#include "core/labels/singletons.hpp"

#include <algorithm>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/table/matrix_builder.hpp"

namespace clustcmp {
namespace {

/// The number of items in each of the last rows and columns, which hold the singleton labels.
struct SingletonItems {
  std::vector<WholeNumber> rows;
  std::vector<WholeNumber> columns;
};

SingletonItems count_singletons(const Matrix<Count>& counts, ClusterId kept_rows, ClusterId kept_columns) {
  SingletonItems items{std::vector<WholeNumber>(counts.rows() - kept_rows),
                       std::vector<WholeNumber>(counts.columns() - kept_columns)};
  for (ClusterId row = items.columns.empty() ? kept_rows : 0; row < counts.rows(); ++row) {
    counts.row(row).for_each([&](ClusterId column, Count count) {
      if (row >= kept_rows) items.rows[row - kept_rows] += count;
      if (column >= kept_columns) items.columns[column - kept_columns] += count;
    });
  }
  return items;
}

/// Where the clusters of each singleton label start, and last of all where they end.
std::vector<ClusterId> singleton_starts(ClusterId kept, std::span<const WholeNumber> items) {
  std::vector<ClusterId> starts{kept};
  for (const WholeNumber count : items)
    starts.push_back(checked_clusters(checked_items(starts.back() + count)));
  return starts;
}

Matrix<Count> split_cells(const Matrix<Count>& counts, const std::vector<ClusterId>& row_starts,
                          std::vector<ClusterId> next_column) {
  const ClusterId kept_rows = row_starts.front();
  const ClusterId kept_columns = next_column.front();
  MatrixBuilder builder(next_column.back());
  builder.reserve(row_starts.back(), 0, std::max(row_starts.back(), next_column.back()));
  std::vector<ClusterId> columns;
  std::vector<Count> weights;
  const auto end_row = [&] {
    builder.append({{}, columns, weights});
    columns.clear();
    weights.clear();
  };
  for (ClusterId row = 0; row < counts.rows(); ++row) {
    counts.row(row).for_each([&](ClusterId column, Count count) {
      const Count weight = row < kept_rows && column < kept_columns ? count : 1;
      for (Count done = 0; done < count; done += weight) {
        columns.push_back(column < kept_columns ? column : next_column[column - kept_columns]++);
        weights.push_back(weight);
        if (row >= kept_rows) end_row();
      }
    });
    if (row < kept_rows) end_row();
  }
  return std::move(builder).finish();
}

/// The kept labels, and then each singleton label once for each of its items.
Labels repeated_labels(const Labels& labels, std::span<const ClusterId> starts) {
  Labels result = labels.empty_like();
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    const ClusterId end = cluster < starts.front() ? cluster + 1 : starts[cluster - starts.front() + 1];
    while (result.size() < end) result.append(labels, cluster);
  }
  return result;
}

}  // namespace

LabelledCounts split_singletons(const LabelledCounts& counts, ClusterId kept_rows, ClusterId kept_columns) {
  const SingletonItems items = count_singletons(counts.counts, kept_rows, kept_columns);
  const std::vector<ClusterId> rows = singleton_starts(kept_rows, items.rows);
  const std::vector<ClusterId> columns = singleton_starts(kept_columns, items.columns);
  return {repeated_labels(counts.reference, rows), repeated_labels(counts.candidate, columns),
          split_cells(counts.counts, rows, columns)};
}

}  // namespace clustcmp
