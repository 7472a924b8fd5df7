#pragma once

#include "engine/ranks.hpp"
#include "plan/plan.hpp"

namespace clustcmp {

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
  void read_on_root(const std::function<void()>& step) const {
    ranks.on_root([&] { inputs.guard(step); });
  }
};

}  // namespace clustcmp
