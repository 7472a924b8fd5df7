#pragma once

#include <optional>
#include <vector>

#include "clustcmp/core/table/matrix_builder.hpp"
#include "mpi/row_format.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// A rank's own counts, with the rows and columns numbered as in the whole table.
class PlacedRows {
 public:
  PlacedRows(Matrix<Count> counts, Buffer<ClusterId> row_places, Buffer<ClusterId> column_places,
             ClusterId column_count);

  [[nodiscard]] const Matrix<Count>& counts() const { return counts_; }
  [[nodiscard]] std::span<const ClusterId> places() const { return places_; }
  [[nodiscard]] ClusterId column_count() const { return column_count_; }

  /// Appends those of `rows` that it has while they fit. Returns the first that did not, or their end.
  ClusterId write(Range rows, RowWriter writer);
  /// Appends `rows` to a table, each with its like among `sums`. Every one is here or there.
  void add_to(RowReader sums, Range rows, MatrixBuilder& table);

 private:
  [[nodiscard]] RowView<Count> placed(ClusterId row);

  Matrix<Count> counts_;
  Buffer<ClusterId> places_;
  ClusterId column_count_;
  std::optional<ColumnMove> move_;  // unless the columns are in their places
  CountRow moved_;
  CountRow form_;
  CountRow sum_;
};

struct DealtRows {
  std::vector<Range> owned;  // by ranks 1, 2, ...; further ranks own nothing
  Buffer<Word> sums;         // of the rows that this rank owns
};

/// Collective. Adds up the rows of all ranks but 0 at owners among them, each of which has one stretch of the
/// `row_count` rows. An owner is dealt about `range_words` at a time.
[[nodiscard]] DealtRows deal_rows(PlacedRows& local, ClusterId row_count, std::size_t range_words,
                                  const Ranks& ranks);

}  // namespace clustcmp
