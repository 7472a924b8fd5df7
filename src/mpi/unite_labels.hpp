#pragma once

#include "clustcmp/core/labels/labels.hpp"
#include "mpi/mpi_ranks.hpp"

namespace clustcmp {

struct UnitedLabels {
  Labels labels;             // on rank 0 alone
  ClusterId size = 0;        // of the union
  Buffer<ClusterId> places;  // of this rank's labels in it
};

/// Collective. Unites all ranks' labels of one side, which are text on all ranks or on none.
[[nodiscard]] UnitedLabels unite_labels(const Labels& local, const MpiRanks& ranks, std::size_t page_bytes);

}  // namespace clustcmp
