#include <algorithm>
#include <cmath>
#include <functional>

#include "clustcmp/core/count/counter.hpp"
#include "clustcmp/core/score.hpp"
#include "papers/reproduce/experiment.hpp"

namespace clustcmp {
namespace {

using DrawnLabels = std::vector<std::int32_t>;

std::size_t method_of(std::string_view name) { return find_pairing(name, /*has_features=*/true); }

template <class Find>
void measure(Trial& trial, std::size_t method, Find find) {
  const Stopwatch watch;
  trial.weights[method] = static_cast<double>(find().weight);
  trial.seconds[method] = watch.seconds();
}

Table count_table(const DrawnLabels& reference, const DrawnLabels& candidate) {
  Counter counter;
  counter.add(Block{reference, candidate});
  KeyedCounts keyed = counter.freeze();
  return Table({Labels(std::move(keyed.reference), 0), Labels(std::move(keyed.candidate), 0),
                std::move(keyed.counts)});
}

Points sum_features(const Points& features, const DrawnLabels& labels, const Labels& clusters) {
  std::vector<ClusterId> cluster_of(static_cast<std::size_t>(clusters.number(clusters.size() - 1)) + 1);
  for (ClusterId cluster = 0; cluster < clusters.size(); ++cluster) {
    cluster_of[static_cast<std::size_t>(clusters.number(cluster))] = cluster;
  }
  Points sums = Points::zeros(clusters.size(), features.width);
  for (std::size_t item = 0; item < labels.size(); ++item)
    sums.add(cluster_of[labels[item]], features.row(item));
  return sums;
}

template <class Value>
Variation variation_of(std::span<const Trial> trials, Value value) {
  const auto count = static_cast<double>(trials.size());
  double sum = 0;
  for (const Trial& trial : trials) sum += std::invoke(value, trial);
  const double mean = sum / count;
  double squares = 0;
  for (const Trial& trial : trials) squares += std::pow(std::invoke(value, trial) - mean, 2);
  return {mean, std::sqrt(squares / count)};
}

}  // namespace

Recipe Experiment::recipe(std::uint64_t seed) const {
  const auto side = [&](char letter) {
    return RandomClustering{letter == 'u' ? Kind::unbalanced : Kind::balanced, clusters};
  };
  if (paper_size_std) return {side(kinds[0]), {}, 0, seed};
  if (!data_file.empty()) return {{}, side(kinds[0]), 0, seed};
  return {side(kinds[0]), side(kinds[1]), 0, seed};
}

Trial measure_table(const Experiment& experiment, const Table& table, const Execution& execution) {
  Trial trial;
  trial.size_std = score(table, {}).reference.size_std;
  // One after the other, unlike in score(), so that no method is timed while another takes the cores.
  for (std::size_t method = 0; method < experiment.methods(); ++method) {
    const auto& spec = pairing_registry<>[method];
    if (spec.needs_features()) continue;
    measure(trial, method, [&] { return (Pairer(table.counts()).*spec.from_cells)(execution); });
  }
  return trial;
}

Trial small_trial(const Experiment& experiment, const ClassifiedItems* data, std::uint64_t seed,
                  unsigned draw) {
  const Stopwatch watch;
  const auto labels_of = [&](DrawnSide side) {
    DrawnLabels labels(experiment.items);
    draw_labels(experiment.recipe(seed), side, draw * experiment.items, labels);
    return labels;
  };
  const DrawnLabels reference = data != nullptr ? data->classes : labels_of(DrawnSide::reference);
  const DrawnLabels candidate = labels_of(DrawnSide::candidate);
  const Table table = count_table(reference, candidate);
  const double count_seconds = watch.seconds();

  Trial trial = measure_table(experiment, table, Execution());
  trial.count_seconds = count_seconds;
  if (data != nullptr) {
    measure(trial, method_of("centroid"), [&] {
      return centroid_pairing(table, {sum_features(data->features, reference, table.reference()),
                                      sum_features(data->features, candidate, table.candidate())});
    });
  }
  return trial;
}

Outcome summarize_trials(const Experiment& experiment, std::span<const Trial> trials) {
  Outcome outcome{experiment};
  outcome.size_std = variation_of(trials, &Trial::size_std).mean;
  outcome.count_seconds = variation_of(trials, &Trial::count_seconds).mean;
  for (std::size_t method = 0; method < experiment.methods(); ++method) {
    const auto weight = [&](const Trial& trial) { return trial.weights[method]; };
    const auto seconds = [&](const Trial& trial) { return trial.seconds[method]; };
    const auto accuracy = [&](const Trial& trial) {
      return weight(trial) / trial.weights[method_of("optimal")];
    };
    const auto normalized = [&](const Trial& trial) {
      return weight(trial) / std::max(trial.weights[method_of("smbp")], trial.weights[method_of("mmm")]);
    };
    outcome.methods.push_back({variation_of(trials, accuracy), variation_of(trials, normalized),
                               variation_of(trials, weight).mean, variation_of(trials, seconds).mean});
  }
  return outcome;
}

}  // namespace clustcmp
