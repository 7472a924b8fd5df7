#pragma once

#include <span>

#include "clustcmp/core/base/execution.hpp"
#include "clustcmp/core/table/count_row.hpp"
#include "clustcmp/core/table/matrix.hpp"

namespace clustcmp {

/// Makes a matrix of counts row by row, each in its smallest form.
class MatrixBuilder {
 public:
  explicit MatrixBuilder(ClusterId column_count);
  explicit MatrixBuilder(Matrix<Count> first_rows);

  /// Saves copying when what is to come stays within these.
  void reserve(ClusterId rows, std::size_t narrow_rows, std::size_t listed_cells);
  void append(const RowView<Count>& row);
  /// They have as many columns, and are in their smallest forms.
  void append(const Matrix<Count>& rows);
  [[nodiscard]] Matrix<Count> finish() &&;

 private:
  MatrixArrays<Count> arrays_;
  CountRow scratch_;
};

/// Where each cluster of one side goes. Several may go to one place, and no_cluster drops one.
struct ClusterMap {
  Buffer<ClusterId> places;
  ClusterId size = 0;  // the number of places

  /// Each cluster stays where it is.
  [[nodiscard]] static ClusterMap keeping(ClusterId clusters);
};

/// Reorders, merges and drops rows and columns.
[[nodiscard]] Matrix<Count> regroup(Matrix<Count> counts, const ClusterMap& rows, const ClusterMap& columns,
                                    const Execution& execution);

}  // namespace clustcmp
