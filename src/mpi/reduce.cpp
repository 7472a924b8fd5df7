#include "mpi/reduce.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "clustcmp/core/table/matrix_builder.hpp"
#include "mpi/page_reducer.hpp"
#include "mpi/row_format.hpp"
#include "mpi/unite_labels.hpp"

namespace clustcmp {
namespace {

/// Collective. The most room that any sum of ranks' rows takes in its smallest form.
std::size_t longest_merged_row(const Matrix<Count>& local, ClusterId column_count, const MpiRanks& ranks) {
  std::uint64_t most_cells = 0;
  std::uint64_t most_large_cells = 0;  // a row's items, in units of the least count that is no byte
  for (ClusterId row = 0; row < local.rows(); ++row) {
    const auto& [narrow, columns, counts] = local.row(row);
    const Count items = std::accumulate(counts.begin(), counts.end(), max_narrow * narrow.size());
    most_cells = std::max(most_cells, narrow.size() + columns.size());
    most_large_cells =
        std::max(most_large_cells, std::min<Count>(items / (max_narrow + 1) + 1, column_count));
  }
  const std::uint64_t cells = std::min<std::uint64_t>(ranks.all_sum(most_cells), column_count);
  return std::min(RowFormat::bytes(0, cells),
                  RowFormat::bytes(column_count, ranks.all_sum(most_large_cells)));
}

Matrix<Count> reduce_rows(const Matrix<Count>& local, const UnitedLabels& rows, UnitedLabels& columns,
                          const MpiRanks& ranks, const Execution& execution, std::size_t page_bytes) {
  RowFormat format(columns.size);
  const std::size_t longest = longest_merged_row(local, columns.size, ranks);
  PageReducer reducer(ranks, std::max(page_bytes, sizeof(PageHeader) + longest), merge_of(format));

  const ColumnMove move(std::move(columns.places));
  CountRow moved(columns.size);
  CountRow form(columns.size);
  const auto record_at = [&](ClusterId row) {
    constexpr ClusterId ahead = 16;
    if (row + ahead < local.rows()) {
      for (const ClusterId column : local.row(row + ahead).columns) move.prefetch(column);
    }
    return RowFormat::Record{rows.places[row], form.smallest_form(moved.moved(local.row(row), move))};
  };
  MatrixBuilder builder(columns.size);
  const std::size_t narrow_rows = ranks.all_sum(local.arrays().narrow.size()) / std::max(1U, columns.size);
  const std::size_t listed_cells = ranks.all_max(local.arrays().columns.size());
  ranks.on_root(
      [&] { builder.reserve(rows.size, std::min<std::size_t>(narrow_rows, rows.size), 2 * listed_cells); });
  // Every row is some rank's, so they arrive without gaps and their number says where a round ended.
  for (std::uint64_t merged = 0; merged < rows.size; merged = ranks.all_max(merged)) {
    ranks.all_or_none([&] {
      const auto first = std::ranges::lower_bound(rows.places, merged) - rows.places.begin();
      fill_page(reducer.page(), format, first, local.rows(), record_at);
    });
    reducer.reduce();
    ranks.on_root([&] {
      for (PageReader reader(reducer.page().data(), format); !reader.at_end(); reader.advance(), ++merged) {
        builder.append(reader.record().cells);
      }
      execution.report({"merging", merged, rows.size});
    });
  }
  return std::move(builder).finish();
}

}  // namespace

LabelledCounts reduce_counts(LabelledCounts local, const MpiRanks& ranks, const Execution& execution,
                             std::size_t page_bytes) {
  if (ranks.size() == 1) return local;
  UnitedLabels rows = unite_labels(std::exchange(local.reference, {}), ranks, page_bytes);
  UnitedLabels columns = unite_labels(std::exchange(local.candidate, {}), ranks, page_bytes);
  Matrix<Count> counts = reduce_rows(local.counts, rows, columns, ranks, execution, page_bytes);
  if (!ranks.is_root()) return {};
  return {std::move(rows.labels), std::move(columns.labels), std::move(counts)};
}

}  // namespace clustcmp
