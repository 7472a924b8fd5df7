#pragma once

#include "engine/ranks.hpp"
#include "plan/plan.hpp"

namespace clustcmp {

/// A rank's even share of a flat column, along its borders.
[[nodiscard]] inline Range share_of(const Column& column, const Ranks& ranks) {
  const Range even = ranks.share(column.size());
  const std::uint64_t end = column.next_border(even.end);
  return {std::min(column.next_border(even.begin), end), end};
}

/// What every step of one run works with.
struct Run {
  const InputOptions& options;
  InputFiles& inputs;
  const Ranks& ranks;
  const Execution& execution;

  /// Collective. Ranks::all_or_none for a step that reads the inputs.
  void read(const std::function<void()>& step) const {
    ranks.all_or_none([&] { inputs.guard(step); });
  }
  /// Collective, for a failure that every rank has found.
  void fail(const std::string& message) const {
    ranks.all_or_none([&] { throw Error(message); });
  }
  void read_on_root(const std::function<void()>& step) const {
    ranks.on_root([&] { inputs.guard(step); });
  }
};

}  // namespace clustcmp
