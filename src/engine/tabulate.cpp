#include "engine/tabulate.hpp"

#include "clustcmp/core/base/limits.hpp"

namespace clustcmp {

Tabulation tabulate(BlockSource& share, const LabelCoder& reference, const LabelCoder& candidate,
                    const Ranks& ranks, const Execution& execution) {
  const Stopwatch clock;
  KeyedCounts keyed;
  bool reference_by_value = false;
  bool candidate_by_value = false;
  ranks.all_or_none([&] {
    Counter counter(execution);
    counter.add(share);
    keyed = counter.freeze();
    reference_by_value = reference.all_whole_numbers(keyed.reference);
    candidate_by_value = candidate.all_whole_numbers(keyed.candidate);
  });
  reference_by_value = ranks.all_min(reference_by_value ? 1 : 0) == 1;
  candidate_by_value = ranks.all_min(candidate_by_value ? 1 : 0) == 1;

  const WholeNumber items = ranks.all_wide_sum(keyed.items);
  Tabulation result;
  ranks.all_or_none([&] {
    result.items = checked_items(items);
    result.counts = label_counts(
        std::move(keyed.counts), reference.decode(std::move(keyed.reference), reference_by_value, execution),
        candidate.decode(std::move(keyed.candidate), candidate_by_value, execution), execution);
  });
  result.count_seconds = clock.seconds();
  result.counts = ranks.reduce(std::move(result.counts), execution);
  result.reduce_seconds = clock.seconds() - result.count_seconds;
  return result;
}

}  // namespace clustcmp
