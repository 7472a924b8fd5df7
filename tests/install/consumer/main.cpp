// A program outside the project, which counts two label vectors and scores them.

#include <clustcmp/core/count/counter.hpp>
#include <clustcmp/core/score.hpp>
#include <cstdio>

int main() {
  using namespace clustcmp;
  const std::vector<Key> reference{0, 0, 0, 1, 1, 1};
  const std::vector<Key> candidate{7, 7, 8, 8, 9, 9};

  Counter counter;
  counter.add({std::span(reference), std::span(candidate)});
  KeyedCounts counted = counter.freeze();
  const Table table({Labels(std::move(counted.reference), 0), Labels(std::move(counted.candidate), 0),
                     std::move(counted.counts)});

  const Scores scores = score(table, {.pairings = {"optimal"}, .indices = {"adjusted_rand"}});
  std::printf("%ju %.6f\n", std::uintmax_t{scores.pairings[0].pairing.weight},
              scores.indices[0].value.value_or(0));
}
