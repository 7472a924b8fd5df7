#pragma once

#include <functional>

#include "mpi/mpi_ranks.hpp"
#include "mpi/row_format.hpp"

namespace clustcmp {

/// One rank's part in adding up a range of rows.
struct RowFlow {
  /// Appends the rank's next rows while they fit. Returns the first that did not, or the range's end.
  std::function<ClusterId(RowWriter)> write;
  /// Is given the sums, in order, on rank 0, and the row below which they are complete.
  std::function<void(RowReader, ClusterId end)> take;
};

/// Collective. Adds up the ranks' `rows` on rank 0, in rounds of MPI_Reduce over pages of `page_words`. Pages
/// grow if a row needs it.
void reduce_pages(Range rows, ClusterId column_count, const RowFlow& flow, std::size_t page_words,
                  const MpiRanks& ranks);

}  // namespace clustcmp
