// The one pass over the cells that the chi and set-matching indices share.

#include <limits>

#include "core/indices/column_slots.hpp"
#include "core/indices/passes.hpp"
#include "core/indices/share_kernels.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

// A row is summed this many cells at a time, which bounds the rounding error.
constexpr std::size_t stretch = 4096;

/// Sums over some cells n of one column, each in a row of size a.
struct ColumnShares {
  double of_row = 0;          // n / a
  double of_row_squared = 0;  // (n / a)^2
  Count largest = 0;

  void operator+=(const ColumnShares& other) {
    of_row += other.of_row;
    of_row_squared += other.of_row_squared;
    largest = std::max(largest, other.largest);
  }
};

/// The size lies beside the sums, so that a listed cell costs one cache miss.
struct ListedColumn {
  double size;
  ColumnShares shares;
};

/// Sums over whole rows, and over columns that have one cell.
struct Totals {
  Count row_maxima = 0;
  Count column_maxima = 0;
  PreciseSum precision;
  PreciseSum recall;
  PreciseSum best_f;
  PreciseSum plain;
  PreciseSum by_cluster;
  PreciseSum by_class;

  void add_row(const RowShares& row, double size) {
    row_maxima += row.largest;
    precision += row.precision;
    recall += size * row.of_row_squared;
    best_f += 2 * size * row.best_overlap;
    plain += row.precision / size;
    by_cluster += row.of_column_squared / row.of_column;
  }

  void add_column(const ColumnShares& column) {
    column_maxima += column.largest;
    by_class += column.of_row_squared / column.of_row;
  }

  void operator+=(const Totals& other) {
    row_maxima += other.row_maxima, column_maxima += other.column_maxima;
    precision += other.precision, recall += other.recall, best_f += other.best_f;
    plain += other.plain, by_cluster += other.by_cluster, by_class += other.by_class;
  }
};

/// The sums over a block of rows.
class Block {
 public:
  Block(const Table& table, const ColumnSlots& slots, std::span<const double> inverse_sizes)
      : table_(table),
        slots_(slots),
        inverse_sizes_(inverse_sizes),
        narrow_of_row_(inverse_sizes.size(), 0),
        narrow_of_row_squared_(inverse_sizes.size(), 0),
        narrow_largest_(inverse_sizes.size(), 0) {
    if (table.counts().arrays().columns.empty()) return;
    listed_.reserve(slots.size());
    for (ClusterId column = 0; column < table.columns(); ++column) {
      if (slots.of(column) != no_cluster) listed_.push_back({real(table.column_sizes()[column]), {}});
    }
  }

  void add_rows(ClusterId begin, ClusterId end) {
    const MatrixArrays<Count>& arrays = table_.counts().arrays();
    Totals totals;
    for (ClusterId row = begin; row < end; ++row) {
      const double size = real(table_.row_sizes()[row]);
      RowShares shares;
      if (!inverse_sizes_.empty()) shares = add_narrow(table_.row(row).narrow, size);
      for (std::size_t cell = arrays.starts[row]; cell < arrays.starts[row + 1]; cell += stretch) {
        shares +=
            add_listed(cell, std::min<std::size_t>(cell + stretch, arrays.starts[row + 1]), size, totals);
      }
      totals.add_row(shares, size);
    }
    totals_ = totals;
  }

  [[nodiscard]] const Totals& totals() const { return totals_; }

  [[nodiscard]] ColumnShares column(ClusterId slot) const {
    ColumnShares shares = listed_.empty() ? ColumnShares() : listed_[slot].shares;
    if (!inverse_sizes_.empty()) {
      shares += {narrow_of_row_[slot], narrow_of_row_squared_[slot], narrow_largest_[slot]};
    }
    return shares;
  }

 private:
  RowShares add_narrow(NarrowSpan bytes, double size) {
    RowShares row;
    for (std::size_t i = 0; i < bytes.size(); i += stretch) {
      row += add_narrow_shares(
          bytes.subspan(i, std::min(stretch, bytes.size() - i)), size,
          {&inverse_sizes_[i], &narrow_of_row_[i], &narrow_of_row_squared_[i], &narrow_largest_[i]});
    }
    return row;
  }

  RowShares add_listed(std::size_t begin, std::size_t end, double size, Totals& totals) {
    constexpr std::size_t ahead = 24;
    const MatrixArrays<Count>& arrays = table_.counts().arrays();
    RowShares row;
    for (std::size_t cell = begin; cell < end; ++cell) {
      if (cell + ahead < arrays.columns.size()) {
        const ClusterId coming = slots_.of(arrays.columns[cell + ahead]);
        if (coming != no_cluster) __builtin_prefetch(&listed_[coming], 1);
      }
      const Count whole_count = arrays.weights[cell];
      const double count = real(whole_count);
      const double of_row = count / size;
      double column_size = count;
      if (const ClusterId slot = slots_.of(arrays.columns[cell]); slot != no_cluster) {
        column_size = listed_[slot].size;
        listed_[slot].shares += {of_row, of_row * of_row, whole_count};
      } else {
        totals.column_maxima += whole_count;
        totals.by_class += of_row;
      }
      const double of_column = count / column_size;
      row += {of_column,         of_column * of_column,        of_row * of_row,
              count * of_column, count / (size + column_size), whole_count};
    }
    return row;
  }

  const Table& table_;
  const ColumnSlots& slots_;
  std::span<const double> inverse_sizes_;  // empty if no row is narrow
  Buffer<double> narrow_of_row_;
  Buffer<double> narrow_of_row_squared_;
  Buffer<std::uint8_t> narrow_largest_;
  Buffer<ListedColumn> listed_;  // by slot; empty if no cell is listed
  Totals totals_;
};

/// Each block has its own sums per column, so there are only as many as stay small beside the table.
ClusterId rows_per_block(const Table& table, const ColumnSlots& slots) {
  const MatrixArrays<Count>& arrays = table.counts().arrays();
  const std::size_t table_bytes = arrays.narrow.size() + arrays.weights.size() * sizeof(Count);
  const std::size_t block_bytes = std::max<std::size_t>(1 << 20, 16 * sizeof(ListedColumn) * slots.size());
  return table.rows() / (table_bytes / block_bytes + 1) + 1;
}

/// A sum of terms of at most 1, each from plain sums over at most `chain` of the table's cells.
ChiSum with_error(const PreciseSum& sum, std::size_t chain, const Table& table) {
  const double roundings = std::min(real(chain) * sum.value(), real(table.cells())) + 8 * sum.value();
  return {sum.value(), roundings * std::numeric_limits<double>::epsilon()};
}

}  // namespace

ShareSums sum_shares(const Table& table, const Execution& execution) {
  const ColumnSlots slots(table);
  Buffer<double> inverse_sizes(table.counts().arrays().narrow.empty() ? 0 : table.columns());
  for (std::size_t j = 0; j < inverse_sizes.size(); ++j) inverse_sizes[j] = 1 / real(table.column_sizes()[j]);

  const ClusterId grain = rows_per_block(table, slots);
  std::vector<std::optional<Block>> made((table.rows() + grain - 1) / grain);
  execution.for_ranges(table.rows(), grain, [&](ClusterId begin, ClusterId end) {
    execution.report({"indices"});
    made[begin / grain].emplace(table, slots, inverse_sizes).add_rows(begin, end);
  });

  Totals totals;
  for (const auto& block : made) totals += block->totals();
  for (ClusterId slot = 0; slot < slots.size(); ++slot) {
    ColumnShares column;
    for (const auto& block : made) column += block->column(slot);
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
