// Indices of information theory, in nats.

#include <array>

#include "core/indices/families.hpp"
#include "core/indices/passes.hpp"
#include "core/indices/sums.hpp"

namespace clustcmp {
namespace {

// A difference of entropies is off by about 1e-16 of the joint one. Indices divide that by an entropy or
// by the variation of information, which must then be at least this share of it.
constexpr double least_share_of_joint = 2e-3;

/// The two conditional entropies as sums of positive terms, at the price of a logarithm per cell.
Information conditional_entropies(const Table& table, const Execution& execution) {
  struct Sum {
    PreciseSum split;
    PreciseSum merge;
    void operator+=(const Sum& other) {
      split += other.split;
      merge += other.merge;
    }
  };
  const Sum total = sum_cells<Sum>(table, execution, [&](Sum& sum, ClusterId i, ClusterId j, Count count) {
    sum.split += real(count) * surprise(count, table.row_sizes()[i]);
    sum.merge += real(count) * surprise(count, table.column_sizes()[j]);
  });
  return {.split = total.split.value() / real(table.items()),
          .merge = total.merge.value() / real(table.items())};
}

double variation(const Information& information) { return information.split + information.merge; }

/// The mutual information as a share of itself and `rest`.
Value share(const Information& information, double rest) {
  return ratio(information.mutual, information.mutual + rest);
}

Value mutual_information(Comparison& c) { return c.information().mutual; }
Value nmi(Comparison& c) { return share(c.information(), variation(c.information()) / 2); }

/// Vinh, Epps and Bailey (2010), with the entropies cancelled from top and bottom.
Value ami(Comparison& c) {
  const Table& table = c.table();
  // Against one cluster, or against singletons, every shuffle gives the same information.
  if (std::min(table.rows(), table.columns()) == 1) return 0;
  if (std::max(table.rows(), table.columns()) == table.items()) return 0;
  return 1 - variation(c.information()) / variation(c.expected_information());
}

Value homogeneity(Comparison& c) { return share(c.information(), c.information().merge).value_or(1); }
Value completeness(Comparison& c) { return share(c.information(), c.information().split).value_or(1); }
Value variation_of_information(Comparison& c) { return variation(c.information()); }
Value vi_split(Comparison& c) { return c.information().split; }
Value vi_merge(Comparison& c) { return c.information().merge; }
Value entropy(Comparison& c) { return ratio(c.information().merge, std::log(c.table().rows())).value_or(0); }

constexpr IndexRange amount{statistic.text, statistic.best, true};
constexpr IndexRange amount_lost{unbounded_distance.text, unbounded_distance.best, true};

constexpr std::array information_family{
    IndexSpec{"mutual_information", "information that the two share", amount, mutual_information},
    IndexSpec{"nmi", "shared information as a share of all (V-measure)", similarity, nmi},
    IndexSpec{"ami", "shared information, beyond chance", adjusted_similarity, ami},
    IndexSpec{"homogeneity", "how far each candidate cluster holds one reference cluster", similarity,
              homogeneity},
    IndexSpec{"completeness", "how far each reference cluster stays together", similarity, completeness},
    IndexSpec{"variation_of_information", "information that the two do not share", amount_lost,
              variation_of_information},
    IndexSpec{"vi_split", "information added by splitting reference clusters", amount_lost, vi_split},
    IndexSpec{"vi_merge", "information lost by merging reference clusters", amount_lost, vi_merge},
    IndexSpec{"entropy", "how mixed the candidate clusters are", distance, entropy},
};

}  // namespace

Information information_of(const Table& table, double reference_entropy, double candidate_entropy,
                           double joint_entropy, const Execution& execution) {
  const double lower = std::min(reference_entropy, candidate_entropy);
  const bool splits = table.cells() > table.rows();
  const bool merges = table.cells() > table.columns();
  Information parts{.split = splits ? std::max(0.0, joint_entropy - reference_entropy) : 0,
                    .merge = merges ? std::max(0.0, joint_entropy - candidate_entropy) : 0};
  const bool cancels = std::min(lower, variation(parts)) < least_share_of_joint * joint_entropy;
  if (cancels && lower > 0 && (splits || merges)) parts = conditional_entropies(table, execution);
  parts.mutual = std::max(0.0, lower - (reference_entropy < candidate_entropy ? parts.merge : parts.split));
  return parts;
}

std::span<const IndexSpec> information_indices() { return information_family; }

}  // namespace clustcmp
