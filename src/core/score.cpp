#include "clustcmp/core/score.hpp"

#include <algorithm>
#include <functional>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "clustcmp/core/pairing/registry.hpp"
#include "core/base/add_once.hpp"

namespace clustcmp {
namespace {

using Names = std::vector<std::string>;

// Below this many cells, starting a thread costs more than it saves.
constexpr std::uint64_t least_parallel_cells = 20'000;

const PairingSpec<Count>& pairing_spec(std::string_view name, bool has_features) {
  return pairing_registry<>[find_pairing(name, has_features, "all, none, ")];
}

/// The registry's name of each one asked for, once.
template <class Find>
Names expand(const Names& asked, const Names& all, Find find) {
  Names names;
  for (const std::string& name : asked) {
    if (name == "all") {
      for (const std::string& each : all) add_once(names, each);
    } else if (name != "none") {
      add_once(names, find(name).name);
    }
  }
  return names;
}

Names index_names(IndexNeeds dearest) {
  Names names;
  for (const IndexSpec& index : index_registry()) {
    if (index.needs <= dearest) names.emplace_back(index.name);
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
    if ((spec.needs != IndexNeeds::sums) != with_pairing) continue;
    index.value = spec(comparison);
    if (index.value && spec.range.is_information) *index.value *= scores.units_per_nat();
  }
  scores.index_seconds += watch.seconds();
}

template <class Find>
void find_timed(NamedPairing& named, Find find) {
  const Stopwatch watch;
  named.pairing = find();
  named.seconds = watch.seconds();
}

}  // namespace

const NamedPairing* Scores::pairing(std::string_view name) const {
  const auto found = std::ranges::find(pairings, name, &NamedPairing::name);
  return found == pairings.end() ? nullptr : &*found;
}

const NamedPairing* Scores::shown_pairing() const {
  const NamedPairing* optimal = pairing("optimal");
  return optimal != nullptr || pairings.empty() ? optimal : &pairings.front();
}

std::optional<double> Scores::index(std::string_view name) const {
  const auto found = std::ranges::find(indices, name, &IndexValue::name);
  return found == indices.end() ? std::nullopt : found->value;
}

std::optional<double> Scores::of_optimal(const Pairing<Count>& other) const {
  const NamedPairing* optimal = pairing("optimal");
  if (optimal == nullptr || items == 0) return std::nullopt;
  return real(other.weight) / real(optimal->pairing.weight);
}

ScoreRequest make_request(const std::optional<Names>& pairings, const std::optional<Names>& indices,
                          bool has_features) {
  ScoreRequest request{expand(pairings.value_or(Names{"all"}), pairing_names(has_features),
                              [&](std::string_view name) { return pairing_spec(name, has_features); }),
                       indices ? expand(*indices, index_names(IndexNeeds::own_pairing), find_index)
                               : index_names(IndexNeeds::optimal_pairing)};
  for (const auto& spec : pairing_registry<>) {
    if (has_features && spec.needs_features()) add_once(request.pairings, spec.name);
  }
  return request;
}

Scores scores_of_nothing(const ScoreRequest& request) {
  Scores scores{.in_bits = request.in_bits};
  for (const std::string& name : request.indices) scores.indices.push_back({name});
  for (const std::string& name : request.pairings) scores.pairings.push_back({name});
  for (const IouThreshold threshold : request.objects.value_or(ObjectRequest()).thresholds)
    scores.objects.push_back({threshold.value()});
  return scores;
}

Scores score(const Table& table, const ScoreRequest& request, const Execution& execution,
             const FeatureSums* features) {
  Scores scores = scores_of_nothing(request);
  scores.items = table.items();
  scores.cells = table.cells();
  if (needs_optimal(request) && scores.pairing("optimal") == nullptr) scores.pairings.push_back({"optimal"});

  const Pairer pairer(table.counts());
  std::vector<std::function<void()>> tasks;
  for (NamedPairing& named : scores.pairings) {
    const auto& spec = pairing_spec(named.name, features != nullptr);
    if (spec.needs_features()) continue;
    // The longest task starts first.
    tasks.emplace(named.name == "optimal" ? tasks.begin() : tasks.end(), [&] {
      find_timed(named, [&] { return (pairer.*spec.from_cells)(execution.with_threads(1)); });
    });
  }
  if (request.objects)
    tasks.emplace_back(
        [&] { scores.objects = match_objects(table, *request.objects, execution.with_threads(1)); });

  // Each of those takes one thread, and the indices the threads that are left.
  const unsigned threads = table.cells() < least_parallel_cells ? 1 : execution.threads();
  const std::size_t pairing_threads = std::min<std::size_t>(tasks.size(), threads - 1);
  Comparison comparison(table, execution.with_threads(threads - pairing_threads));
  tasks.emplace(tasks.begin() + (scores.pairing("optimal") != nullptr ? 1 : 0), [&] {
    compute_indices(scores, comparison, false);
    scores.reference = summarize(comparison.reference(), table.rows(), table.items());
    scores.candidate = summarize(comparison.candidate(), table.columns(), table.items());
  });
  execution.with_threads(threads).for_each(tasks.size(), [&](std::size_t task, unsigned) { tasks[task](); });
  for (NamedPairing& named : scores.pairings) {
    // The centroid pairing can use every thread, so it runs alone.
    if (pairing_spec(named.name, features != nullptr).needs_features())
      find_timed(named, [&] { return centroid_pairing(table, *features, execution); });
  }

  if (const auto* optimal = scores.pairing("optimal")) comparison.set_optimal_weight(optimal->pairing.weight);
  scores.pairings.resize(request.pairings.size());
  compute_indices(scores, comparison, true);
  return scores;
}

}  // namespace clustcmp
