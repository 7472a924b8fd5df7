#include "clustcmp/core/score.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/indices/registry.hpp"

namespace clustcmp {
namespace {

using Names = std::vector<std::string>;

// Below this many cells, starting a thread costs more than it saves.
constexpr std::uint64_t least_parallel_cells = 20'000;

struct PairingSpec {
  std::string_view name;
  Pairing<Count> (Pairer<Count>::*find)(const Execution&) const;
};

constexpr std::array pairing_registry{
    PairingSpec{"smbp", &Pairer<Count>::stable},
    PairingSpec{"mmm", &Pairer<Count>::greedy},
    PairingSpec{"optimal", &Pairer<Count>::heaviest},
};

const PairingSpec& find_pairing(std::string_view name) {
  const auto* found = std::ranges::find(pairing_registry, name, &PairingSpec::name);
  if (found != pairing_registry.end()) return *found;
  std::string message = "there is no pairing '" + std::string(name) + "'; choose from all, none";
  for (const PairingSpec& pairing : pairing_registry) message.append(", ").append(pairing.name);
  throw UsageError(message + ", or centroid with --features");
}

/// The names asked for, each once, with "all" standing for the whole registry.
template <class Registry, class Find>
Names expand(const Names& asked, const Registry& registry, Find find) {
  Names names;
  const auto add = [&](std::string_view name) {
    if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
  };
  for (const std::string& name : asked) {
    if (name == "all") {
      for (const auto& spec : registry) add(spec.name);
    } else if (name != "none") {
      add(find(name).name);
    }
  }
  return names;
}

Names default_indices() {
  Names names;
  for (const IndexSpec& index : index_registry()) {
    if (index.needs != IndexNeeds::own_pairing) names.emplace_back(index.name);
  }
  return names;
}

SideSummary summarize(const SideSizes& sizes, ClusterId clusters, Count items) {
  PreciseSum squares;
  for (const SizeGroup& group : sizes.groups) {
    const double deviation = real(WholeNumber{group.size} * clusters - items) / clusters;
    squares += deviation * deviation * group.clusters;
  }
  return {clusters, real(items) / clusters, std::sqrt(squares.value() / clusters)};
}

bool needs_optimal(const ScoreRequest& request) {
  return std::ranges::any_of(request.indices, [](const std::string& name) {
    return find_index(name).needs == IndexNeeds::optimal_pairing;
  });
}

/// Fills in the indices that need a pairing, or those that do not.
void compute_indices(Scores& scores, Comparison& comparison, bool with_pairing) {
  const Stopwatch watch;
  for (IndexValue& index : scores.indices) {
    const IndexSpec& spec = find_index(index.name);
    if ((spec.needs != IndexNeeds::sums) == with_pairing) index.value = spec(comparison);
  }
  scores.index_seconds += watch.seconds();
}

}  // namespace

const NamedPairing* Scores::pairing(std::string_view name) const {
  const auto found = std::ranges::find(pairings, name, &NamedPairing::name);
  return found == pairings.end() ? nullptr : &*found;
}

std::optional<double> Scores::index(std::string_view name) const {
  const auto found = std::ranges::find(indices, name, &IndexValue::name);
  return found == indices.end() ? std::nullopt : found->value;
}

std::optional<double> Scores::of_optimal(const Pairing<Count>& other) const {
  const NamedPairing* optimal = pairing("optimal");
  if (optimal == nullptr) return std::nullopt;
  return real(other.weight) / real(optimal->pairing.weight);
}

ScoreRequest make_request(const std::optional<Names>& pairings, const std::optional<Names>& indices) {
  return {expand(pairings.value_or(Names{"all"}), pairing_registry, find_pairing),
          indices ? expand(*indices, index_registry(), find_index) : default_indices()};
}

Scores score(const Table& table, const ScoreRequest& request, const Execution& execution) {
  Scores scores{table.items(), table.cells()};
  for (const std::string& name : request.indices) scores.indices.push_back({name});
  for (const std::string& name : request.pairings) scores.pairings.push_back({name});
  if (needs_optimal(request) && scores.pairing("optimal") == nullptr) scores.pairings.push_back({"optimal"});

  // Each pairing takes one thread, and the indices those that are left.
  const unsigned threads = table.cells() < least_parallel_cells ? 1 : execution.threads();
  const std::size_t pairing_threads = std::min<std::size_t>(scores.pairings.size(), threads - 1);
  const Pairer pairer(table.counts());
  Comparison comparison(table, execution.with_threads(threads - pairing_threads));

  std::vector<std::function<void()>> tasks;
  tasks.emplace_back([&] {
    compute_indices(scores, comparison, false);
    scores.reference = summarize(comparison.reference(), table.rows(), table.items());
    scores.candidate = summarize(comparison.candidate(), table.columns(), table.items());
  });
  for (NamedPairing& named : scores.pairings) {
    // The longest task starts first.
    tasks.emplace(named.name == "optimal" ? tasks.begin() : tasks.end(), [&] {
      const Stopwatch watch;
      named.pairing = (pairer.*find_pairing(named.name).find)(execution.with_threads(1));
      named.seconds = watch.seconds();
    });
  }
  execution.with_threads(threads).for_each(tasks.size(), [&](std::size_t task, unsigned) { tasks[task](); });

  if (const auto* optimal = scores.pairing("optimal")) comparison.set_optimal_weight(optimal->pairing.weight);
  scores.pairings.resize(request.pairings.size());
  compute_indices(scores, comparison, true);
  return scores;
}

}  // namespace clustcmp
