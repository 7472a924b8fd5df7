#pragma once

#include "engine/group_keys.hpp"

namespace clustcmp {

/// One rank's counts of one candidate. With groups, the items that are left out are in the table too.
struct Counted {
  KeyedCounts keyed;
  Count missing_items = 0;
  Count masked_items = 0;
};

struct CountRules {
  /// For a sample: an item without a reference label is counted under Marks::absent.
  bool keeps_unlabelled = false;
  /// Whether each side's one-sided items are compared.
  std::array<bool, 2> keeps_one_sided = {};
  GroupKeys* groups = nullptr;
};

/// A counter for each candidate.
class Counters {
 public:
  Counters(Items& items, const CountRules& rules, const Execution& execution);

  void add(const ItemStream& stream);
  [[nodiscard]] std::vector<Counted> freeze();

 private:
  class Sifter;
  using Sink = std::function<void(std::size_t candidate, const Block&)>;

  void sift(const ItemStream& stream, const Sink& sink);

  Key absent_;
  CountRules rules_;
  const Execution& execution_;
  std::vector<Counter> counters_;
  std::vector<Counted> counted_;
  std::vector<std::mutex> mutexes_;
};

/// Collective. The absent chunks that went into one candidate's counts, each taken once.
[[nodiscard]] Count count_absent_chunks(Items& items, std::size_t candidate, const Ranks& ranks);

}  // namespace clustcmp
