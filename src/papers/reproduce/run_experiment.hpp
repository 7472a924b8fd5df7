#pragma once

#include "papers/reproduce/experiment.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// Collective. All ranks count each draw of a large table together; the draws of a small one are dealt out
/// to ranks and threads. `data` is as for small_trial. Only the times depend on the ranks and threads.
[[nodiscard]] Outcome run_experiment(const Experiment& experiment, const ClassifiedItems* data,
                                     std::uint64_t seed, const Ranks& ranks, const Execution& execution);

}  // namespace clustcmp
