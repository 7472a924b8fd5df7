#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/pairing/pairing.hpp"

namespace clustcmp {

template <class Weight>
struct PairingSpec {
  std::string_view name;  // what users call it, and its JSON key
  Pairing<Weight> (Pairer<Weight>::*from_cells)(const Execution&) const = nullptr;

  /// True for the one that centroid_pairing finds, and no Pairer.
  [[nodiscard]] constexpr bool needs_features() const { return from_cells == nullptr; }
};

/// Every pairing, in the order of the SMBP paper's tables.
template <class Weight = Count>
inline constexpr std::array pairing_registry{
    PairingSpec<Weight>{"smbp", &Pairer<Weight>::stable},
    PairingSpec<Weight>{"mmm", &Pairer<Weight>::greedy},
    PairingSpec<Weight>{"optimal", &Pairer<Weight>::heaviest},
    PairingSpec<Weight>{"centroid"},
};

/// A pairing was named that needs features, and there are none. A front end may add how to give them.
class NeedsFeatures : public UsageError {
 public:
  using UsageError::UsageError;
};

/// The pairings that can be found with features, or without.
[[nodiscard]] std::vector<std::string> pairing_names(bool has_features);

/// A pairing's place in the registry. Throws UsageError or NeedsFeatures, whose message ends in the choices:
/// `other_choices`, then pairing_names.
[[nodiscard]] std::size_t find_pairing(std::string_view name, bool has_features,
                                       std::string_view other_choices = "");

}  // namespace clustcmp
