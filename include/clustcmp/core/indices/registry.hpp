#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "clustcmp/core/indices/comparison.hpp"

namespace clustcmp {

/// The dearest thing that an index needs. Those with a pairing of their own are not computed by default.
enum class IndexNeeds { sums, optimal_pairing, own_pairing };

/// The values that an index takes.
struct IndexRange {
  std::string_view text;
  std::optional<double> best;   // what identical partitions get; nothing if they keep the formula's value
  bool is_information = false;  // in nats, unless bits are asked for
};

struct IndexSpec {
  std::string_view name;  // the value of --index, and the JSON key
  std::string_view summary;
  IndexRange range;
  std::optional<double> (*formula)(Comparison&);
  IndexNeeds needs = IndexNeeds::sums;

  /// The index's value, or nothing where it is undefined.
  [[nodiscard]] std::optional<double> operator()(Comparison& comparison) const;
  [[nodiscard]] bool lower_is_better() const { return range.best == 0 || name == "chi_gap"; }
  /// True if swapping the two sides changes nothing.
  [[nodiscard]] bool is_symmetric() const;
};

/// Every index, family by family.
[[nodiscard]] std::span<const IndexSpec> index_registry();

/// Also knows `ari` and `v_measure`. Throws UsageError, listing the choices, for an unknown name.
[[nodiscard]] const IndexSpec& find_index(std::string_view name);

}  // namespace clustcmp
