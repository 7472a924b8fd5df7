#pragma once

#include <cstddef>

#include "clustcmp/core/table/table.hpp"
#include "mpi/mpi_ranks.hpp"

namespace clustcmp {

inline constexpr std::size_t default_page_bytes = std::size_t{1} << 20;

/// Collective. Adds up all ranks' counts with MPI_Reduce; rank 0 gets the sum and the others nothing.
/// A side's labels must be text on all ranks or on none, and ranks may have no items. What a rank
/// sends and holds follows the size of the sum, whatever the number of ranks.
[[nodiscard]] LabelledCounts reduce_counts(LabelledCounts local, const MpiRanks& ranks,
                                           const Execution& execution = Execution(),
                                           std::size_t page_bytes = default_page_bytes);

}  // namespace clustcmp
