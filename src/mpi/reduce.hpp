#pragma once

#include <cstddef>

#include "clustcmp/core/table/table.hpp"
#include "mpi/mpi_ranks.hpp"

namespace clustcmp {

/// In words of 8 bytes. No result depends on them.
struct ReduceSizes {
  std::size_t page = std::size_t{1} << 17;   // of one MPI_Reduce, unless a row needs more
  std::size_t range = std::size_t{1} << 18;  // about what an owner is dealt in one round
};

/// Collective. Adds up all ranks' counts with MPI_Reduce; rank 0 gets the sum and the others nothing.
/// A side's labels must be text on all ranks or on none, and ranks may have no items. What another rank
/// sends and holds follows the size of its own counts.
[[nodiscard]] LabelledCounts reduce_counts(LabelledCounts local, const MpiRanks& ranks,
                                           const Execution& execution = Execution(), ReduceSizes sizes = {});

}  // namespace clustcmp
