#include "engine/matrix/bundle.hpp"

#include <algorithm>
#include <cmath>

#include "clustcmp/core/base/limits.hpp"

namespace clustcmp {

bool Bundle::add(std::span<const std::uint32_t> numbers, std::size_t bound, Buffer<std::int32_t>& spare) {
  // The table of two bundles should have no more cells than there are items, and stay in the cache.
  constexpr std::size_t most_shared_codes = 1024;
  constexpr std::size_t most_pairs = 1 << 20;
  const bool is_first = members_.empty();
  const std::size_t old_codes = is_first ? 1 : members_.front().size();
  const std::size_t most_codes =
      is_first ? max_clusters : std::min<std::size_t>(most_shared_codes, std::sqrt(numbers.size()));
  if (!is_first && (old_codes > most_codes || old_codes * bound > most_pairs)) return false;
  if (is_first) codes_.assign(numbers.size(), 0);

  Buffer<std::int32_t> code_of(old_codes * checked_clusters(bound), -1);
  std::vector<std::uint32_t> parents;
  std::vector<std::uint32_t> own;
  spare.resize(numbers.size());
  std::int32_t* const fresh = spare.data();
  const std::int32_t* const old = codes_.data();
  for (std::size_t item = 0; item < numbers.size(); ++item) {
    std::int32_t& code = code_of[old[item] * bound + numbers[item]];
    if (code < 0) [[unlikely]] {
      if (own.size() == most_codes) return false;
      code = static_cast<std::int32_t>(own.size());
      parents.push_back(old[item]);
      own.push_back(numbers[item]);
    }
    fresh[item] = code;
  }
  codes_.swap(spare);
  for (std::vector<std::uint32_t>& member : members_) {
    std::vector<std::uint32_t> refined(parents.size());
    std::ranges::transform(parents, refined.begin(), [&](std::uint32_t parent) { return member[parent]; });
    member = std::move(refined);
  }
  members_.push_back(std::move(own));
  return true;
}

}  // namespace clustcmp
