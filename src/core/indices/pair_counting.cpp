// Indices of the pairs of items. They are written in the four exact pair counts, in forms where nothing
// is subtracted that is larger than the denominator, so doubles keep their precision at any size.

#include <array>

#include "core/indices/families.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

struct Pairs {
  explicit Pairs(const PairCounts& counts)
      : both(real(counts.both)),
        neither(real(counts.neither)),
        differing(real(counts.reference_only + counts.candidate_only)),
        in_reference(real(counts.both + counts.reference_only)),
        in_candidate(real(counts.both + counts.candidate_only)),
        apart_in_reference(real(counts.neither + counts.candidate_only)),
        apart_in_candidate(real(counts.neither + counts.reference_only)),
        all(real(counts.both + counts.reference_only + counts.candidate_only + counts.neither)),
        beyond_chance(both * neither - real(counts.reference_only) * real(counts.candidate_only)) {}

  double both;
  double neither;
  double differing;
  double in_reference;
  double in_candidate;
  double apart_in_reference;
  double apart_in_candidate;
  double all;
  double beyond_chance;  // all * both - in_reference * in_candidate
};

Value rand_index(const Pairs& p) { return ratio(p.both + p.neither, p.all); }

/// Hubert and Arabie (1985).
Value adjusted_rand(const Pairs& p) {
  return ratio(2 * p.beyond_chance,
               p.in_reference * p.apart_in_candidate + p.in_candidate * p.apart_in_reference);
}

Value jaccard(const Pairs& p) { return ratio(p.both, p.both + p.differing); }

Value fowlkes_mallows(const Pairs& p) {
  return ratio(p.both, std::sqrt(p.in_reference * p.in_candidate)).value_or(0);
}

Value adjusted_fowlkes_mallows(const Pairs& p) {
  const double mean = std::sqrt(p.in_reference * p.in_candidate);
  const double all_less_mean =
      (p.all * p.apart_in_reference + p.in_reference * p.apart_in_candidate) / (p.all + mean);
  return ratio(p.beyond_chance, mean * all_less_mean);
}

Value hubert(const Pairs& p) {
  return ratio(p.beyond_chance,
               std::sqrt(p.in_reference * p.in_candidate * p.apart_in_reference * p.apart_in_candidate));
}

Value minkowski(const Pairs& p) { return ratio(std::sqrt(p.differing), std::sqrt(p.in_reference)); }
Value pair_precision(const Pairs& p) { return ratio(p.both, p.in_candidate); }
Value pair_recall(const Pairs& p) { return ratio(p.both, p.in_reference); }
Value pair_f1(const Pairs& p) { return ratio(2 * p.both, p.in_reference + p.in_candidate); }

template <Value (*Formula)(const Pairs&)>
Value of_pairs(Comparison& comparison) {
  return Formula(Pairs(comparison.pair_counts()));
}

constexpr std::array pair_counting_family{
    IndexSpec{"rand", "share of pairs of items treated alike", similarity, of_pairs<rand_index>},
    IndexSpec{"adjusted_rand", "agreement on pairs of items, beyond chance", adjusted_similarity,
              of_pairs<adjusted_rand>},
    IndexSpec{"jaccard", "pairs together in both, of those together in either", similarity,
              of_pairs<jaccard>},
    IndexSpec{"fowlkes_mallows", "geometric mean of pair precision and recall", similarity,
              of_pairs<fowlkes_mallows>},
    IndexSpec{"adjusted_fowlkes_mallows", "Fowlkes-Mallows index, beyond chance", adjusted_similarity,
              of_pairs<adjusted_fowlkes_mallows>},
    IndexSpec{
        "hubert", "correlation of being together in the two", {"-1 to 1, 0 by chance", 1}, of_pairs<hubert>},
    IndexSpec{"minkowski", "pairs treated differently, against the reference's", unbounded_distance,
              of_pairs<minkowski>},
    IndexSpec{"pair_precision", "share of the candidate's pairs that the reference has", similarity,
              of_pairs<pair_precision>},
    IndexSpec{"pair_recall", "share of the reference's pairs that the candidate has", similarity,
              of_pairs<pair_recall>},
    IndexSpec{"pair_f1", "harmonic mean of pair precision and recall", similarity, of_pairs<pair_f1>},
};

}  // namespace

std::span<const IndexSpec> pair_counting_indices() { return pair_counting_family; }

}  // namespace clustcmp
