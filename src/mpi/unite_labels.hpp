#pragma once

#include "ranks/ranks.hpp"

namespace clustcmp {

struct UnitedLabels {
  Labels labels;             // on rank 0 alone
  ClusterId size = 0;        // of the union
  Buffer<ClusterId> places;  // of this rank's labels in it
};

/// Collective. Unites all ranks' labels of one side, which are text on all ranks or on none. In each round
/// every rank unites one range of about `range_words`.
[[nodiscard]] UnitedLabels unite_labels(const Labels& local, const Ranks& ranks, std::size_t range_words);

}  // namespace clustcmp
