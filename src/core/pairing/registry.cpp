#include "clustcmp/core/pairing/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clustcmp {

std::vector<std::string> pairing_names(bool has_features) {
  std::vector<std::string> names;
  for (const auto& spec : pairing_registry<>) {
    if (has_features || !spec.needs_features()) names.emplace_back(spec.name);
  }
  return names;
}

std::size_t find_pairing(std::string_view name, bool has_features, std::string_view other_choices) {
  const auto* found = std::ranges::find(pairing_registry<>, name, &PairingSpec<Count>::name);
  const bool known = found != pairing_registry<>.end();
  if (known && (has_features || !found->needs_features())) return found - pairing_registry<>.begin();
  const std::string choices =
      fmt::format("choose from {}{}", other_choices, fmt::join(pairing_names(has_features), ", "));
  if (known) throw NeedsFeatures(fmt::format("the {} pairing needs features; {}", name, choices));
  throw UsageError(fmt::format("there is no pairing '{}'; {}", name, choices));
}

}  // namespace clustcmp
