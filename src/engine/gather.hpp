#pragma once

#include "engine/ranks.hpp"
#include "formats/pack.hpp"

namespace clustcmp {

/// Collective. Every rank's value, in their order.
template <class T>
[[nodiscard]] std::vector<T> gather_all(const T& own, const Ranks& ranks) {
  if (ranks.size() == 1) return {own};
  std::vector<T> all;
  for (const std::string& bytes : ranks.all_gather(pack(own))) all.push_back(unpack_as<T>(bytes));
  return all;
}

}  // namespace clustcmp
