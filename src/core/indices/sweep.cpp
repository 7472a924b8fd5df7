#include "clustcmp/core/indices/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/add_once.hpp"
#include "core/indices/families.hpp"

namespace clustcmp {
namespace {

/// A value that is better the larger it is, and the precision that the indices promise for it.
struct Merit {
  std::size_t candidate;
  double value;
  double precision;
};

std::vector<Merit> merits_of(std::span<const Scores* const> candidates, std::string_view index) {
  std::vector<Merit> merits;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    const Scores& scores = *candidates[place];
    const std::optional<double> value = scores.index(index);
    if (!value) continue;
    if (index != "chi_gap") {
      merits.push_back({place, find_index(index).lower_is_better() ? -*value : *value,
                        std::max(absolute_precision, relative_precision * std::abs(*value))});
    } else if (scores.candidate.clusters > 1) {
      const double larger_curve =
          std::max(scores.index(chi_curves[0]), scores.index(chi_curves[1])).value_or(0);
      merits.push_back({place, -*value, relative_precision * larger_curve});
    }
  }
  return merits;
}

}  // namespace

std::vector<std::string> pickers(std::vector<std::string> asked) {
  for (const std::string_view name : picking_indices) add_once(asked, name);
  return asked;
}

ScoreRequest with_sweep_indices(ScoreRequest request) {
  for (const std::string_view name : chi_curves) add_once(request.indices, name);
  request.indices = pickers(std::move(request.indices));
  return request;
}

std::optional<std::size_t> pick_candidate(std::span<const Scores* const> candidates, std::string_view index) {
  std::vector<Merit> merits = merits_of(candidates, index);
  if (merits.empty()) return std::nullopt;
  const double best = std::ranges::max(merits, {}, &Merit::value).value;
  std::erase_if(merits, [&](const Merit& merit) { return merit.value + merit.precision < best; });
  const auto clusters = [&](const Merit& merit) { return candidates[merit.candidate]->candidate.clusters; };
  return std::ranges::min(merits, {}, clusters).candidate;
}

}  // namespace clustcmp
