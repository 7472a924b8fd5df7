#include "papers/reproduce/run_experiment.hpp"

#include <bit>

#include "engine/merge_counts.hpp"

namespace clustcmp {
namespace {

Trial large_trial(const Experiment& experiment, std::uint64_t seed, unsigned draw, const Ranks& ranks,
                  const Execution& execution) {
  const Range items = ranks.share(experiment.items);
  SyntheticSource source(experiment.recipe(seed), draw * experiment.items + items.begin, items.size());
  const LabelCoder coder(LabelType::signed_integer);
  const Stopwatch clock;
  KeyedCounts keyed;
  ranks.all_or_none([&] {
    Counter counter(execution);
    counter.add(source);
    keyed = counter.freeze();
  });
  LabelledCounts counts = merge_counts(std::move(keyed), {coder}, {coder}, {ranks, execution});
  const double count_seconds = clock.seconds();
  Trial trial;
  ranks.on_root([&] {
    const Execution scoring = ranks.for_root(execution);
    trial = measure_table(experiment, Table(std::move(counts), scoring), scoring);
    trial.count_seconds = count_seconds;
  });
  return trial;
}

/// Each trial is known to one rank, and all zeros on the others, so the sum is exact.
void gather_trials(std::vector<Trial>& trials, const Ranks& ranks) {
  using Figures = std::array<double, sizeof(Trial) / sizeof(double)>;
  for (Trial& trial : trials) {
    auto figures = std::bit_cast<Figures>(trial);
    ranks.all_sum(figures);
    trial = std::bit_cast<Trial>(figures);
  }
}

}  // namespace

Outcome run_experiment(const Experiment& experiment, const ClassifiedItems* data, std::uint64_t seed,
                       const Ranks& ranks, const Execution& execution) {
  std::vector<Trial> trials(experiment.draws);
  if (experiment.paper_size_std || experiment.table >= first_large_table) {
    for (unsigned draw = 0; draw < experiment.draws; ++draw)
      trials[draw] = large_trial(experiment, seed, draw, ranks, execution);
  } else {
    const Range draws = ranks.share(experiment.draws);
    ranks.all_or_none([&] {
      execution.for_each(draws.size(), [&](std::size_t task, unsigned /*worker*/) {
        execution.report({"drawing", task, draws.size()});
        trials[draws.begin + task] = small_trial(experiment, data, seed, draws.begin + task);
      });
    });
  }
  gather_trials(trials, ranks);
  return summarize_trials(experiment, trials);
}

}  // namespace clustcmp
