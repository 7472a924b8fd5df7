// The one pass over the cells that the chi and set-matching indices share.

#include <limits>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/base/range.hpp"
#include "core/indices/column_slots.hpp"
#include "core/indices/passes.hpp"
#include "core/indices/share_kernels.hpp"

namespace clustcmp {
namespace {

using namespace shares;

/// The column sums of the byte counters of some rows.
class NarrowSums {
 public:
  explicit NarrowSums(std::span<const double> inverse_sizes)
      : inverse_sizes_(inverse_sizes),
        of_row_(inverse_sizes.size(), 0),
        of_row_squared_(inverse_sizes.size(), 0),
        largest_(inverse_sizes.size(), 0) {}

  RowShares add(NarrowSpan bytes, double size) {
    RowShares row;
    for (std::size_t i = 0; i < bytes.size(); i += stretch) {
      row += add_narrow_shares(bytes.subspan(i, std::min(stretch, bytes.size() - i)), size,
                               {&inverse_sizes_[i], &of_row_[i], &of_row_squared_[i], &largest_[i]});
    }
    return row;
  }

  [[nodiscard]] ColumnShares column(ClusterId column) const {
    return largest_.empty() ? ColumnShares()
                            : ColumnShares{of_row_[column], of_row_squared_[column], largest_[column]};
  }

 private:
  std::span<const double> inverse_sizes_;  // empty if no row is narrow
  Buffer<double> of_row_;
  Buffer<double> of_row_squared_;
  Buffer<std::uint8_t> largest_;
};

/// The column sums of the listed cells of some rows.
class ListedSums {
 public:
  ListedSums(const Table& table, const ColumnSlots& slots)
      : cell_columns_(table.counts().arrays().columns),
        counts_(table.counts().arrays().weights),
        slots_(slots) {
    if (counts_.empty()) return;
    columns_.reserve(slots.size());
    slots.for_each([&](ClusterId column) { columns_.push_back({real(table.column_sizes()[column]), {}}); });
  }

  /// Adds some cells of a row. A column without a slot goes straight to `totals`.
  RowShares add(std::size_t begin, std::size_t end, double size, Totals<double>& totals) {
    constexpr std::size_t ahead = 32;
    const double inverse_size = 1 / size;
    RowShares row;
    for (std::size_t cell = begin; cell < end; ++cell) {
      if (cell + ahead < counts_.size()) {
        __builtin_prefetch(columns_.data() + slots_.near(cell_columns_[cell + ahead]), 1);
      }
      const double count = real(counts_[cell]);
      const double of_row = count * inverse_size;
      if (!slots_.has_slot(cell_columns_[cell])) {
        totals.column_maxima += counts_[cell];
        totals.by_class += of_row;
        row += {1, 1, of_row * of_row, count, count / (size + count), counts_[cell]};
        continue;
      }
      Column& column = columns_[slots_.of(cell_columns_[cell])];
      column.shares += {of_row, of_row * of_row, counts_[cell]};
      const double of_column = count / column.size;
      row += {of_column,         of_column * of_column,        of_row * of_row,
              count * of_column, count / (size + column.size), counts_[cell]};
    }
    return row;
  }

  [[nodiscard]] ColumnShares column(ClusterId slot) const {
    return columns_.empty() ? ColumnShares() : columns_[slot].shares;
  }

 private:
  /// The size lies beside the sums, so that a cell costs one cache miss.
  struct Column {
    double size;
    ColumnShares shares;
  };

  std::span<const ClusterId> cell_columns_;
  std::span<const Count> counts_;
  const ColumnSlots& slots_;
  Buffer<Column> columns_;  // by slot; empty if no cell is listed
};

/// The sums over a block of rows.
struct RowBlock {
  RowBlock(const Table& table, const ColumnSlots& slots, std::span<const double> inverse_sizes,
           ClusterId begin, ClusterId end)
      : narrow(inverse_sizes), listed(table, slots) {
    const std::span starts(table.counts().arrays().starts);
    const std::span sizes = table.row_sizes();
    Totals<double> part;
    for (ClusterId row = begin; row < end; ++row) {
      const double size = real(sizes[row]);
      RowShares shares;
      if (!inverse_sizes.empty()) shares = narrow.add(table.row(row).narrow, size);
      for (std::size_t cell = starts[row], stop = starts[row + 1]; cell < stop;) {
        const std::size_t next = std::min(stop, (cell / stretch + 1) * stretch);
        shares += listed.add(std::exchange(cell, next), next, size, part);
        if (next % stretch == 0) totals += std::exchange(part, {});
      }
      part.add_row(shares, size);
      if (row % stretch == 0) totals += std::exchange(part, {});
    }
    totals += part;
  }

  NarrowSums narrow;
  ListedSums listed;
  Totals<PreciseSum> totals;
};

/// Each block has its own sums per column, so there are only as many as stay small beside the table.
ClusterId rows_per_block(const Table& table, const ColumnSlots& slots) {
  constexpr std::size_t least_block_bytes = 1 << 20;
  constexpr std::size_t block_bytes_per_slot = 512;  // about ten times what its sums take
  const MatrixArrays<Count>& arrays = table.counts().arrays();
  const std::size_t table_bytes = arrays.narrow.size() + arrays.weights.size() * sizeof(Count);
  const std::size_t block_bytes = std::max(least_block_bytes, block_bytes_per_slot * slots.size());
  return table.rows() / (table_bytes / block_bytes + 1) + 1;
}

/// A sum of terms of at most 1, each from plain sums over at most `chain` of the table's cells.
ChiSum with_error(const PreciseSum& sum, std::size_t chain, const Table& table) {
  const double roundings = std::min(real(chain) * sum.value(), real(table.cells())) + stretch * sum.value();
  return {sum.value(), roundings * std::numeric_limits<double>::epsilon()};
}

}  // namespace

ShareSums sum_shares(const Table& table, const Execution& execution) {
  const ColumnSlots slots(table);
  Buffer<double> inverse_sizes(table.counts().arrays().narrow.empty() ? 0 : table.columns());
  for (std::size_t j = 0; j < inverse_sizes.size(); ++j) inverse_sizes[j] = 1 / real(table.column_sizes()[j]);

  const ClusterId grain = rows_per_block(table, slots);
  std::vector<std::optional<RowBlock>> made(divide_up(table.rows(), grain));
  execution.for_ranges(table.rows(), grain, [&](ClusterId begin, ClusterId end) {
    execution.report({"indices", begin, table.rows()});
    made[begin / grain].emplace(table, slots, inverse_sizes, begin, end);
  });

  Totals<PreciseSum> totals;
  for (const auto& block : made) totals += block->totals;
  for (ClusterId slot = 0; slot < slots.size(); ++slot) {
    ColumnShares column;
    for (const auto& block : made) {
      column += block->narrow.column(slot);
      column += block->listed.column(slot);
    }
    totals.add_column(column);
  }
  const std::size_t row_chain = stretch + table.columns() / stretch;
  return {totals.row_maxima,
          totals.column_maxima,
          totals.precision.value(),
          totals.recall.value(),
          totals.best_f.value(),
          with_error(totals.plain, row_chain, table),
          with_error(totals.by_cluster, row_chain, table),
          with_error(totals.by_class, grain + made.size(), table)};
}

}  // namespace clustcmp
