#include "engine/merge_counts.hpp"

namespace clustcmp {

LabelledCounts merge_counts(KeyedCounts keyed, const SideCoding& reference, const SideCoding& candidate,
                            const Ranks& ranks, const Execution& execution) {
  const auto is_by_value = [&](const SideCoding& side, std::span<const Key> keys) {
    return ranks.all_hold(!side.stays_text && side.coder.all_whole_numbers(keys, side.missing));
  };
  const bool rows_by_value = is_by_value(reference, keyed.reference);
  const bool columns_by_value = is_by_value(candidate, keyed.candidate);
  LabelledCounts counts;
  ranks.all_or_none([&] {
    counts = label_counts(
        std::move(keyed.counts), reference.coder.decode(std::move(keyed.reference), rows_by_value, execution),
        candidate.coder.decode(std::move(keyed.candidate), columns_by_value, execution), execution);
  });
  return ranks.reduce(std::move(counts), execution);
}

}  // namespace clustcmp
