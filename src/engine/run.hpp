#pragma once

#include "plan/plan.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// What every step of one run works with.
struct Run {
  const InputOptions& options;
  InputFiles& inputs;
  const Ranks& ranks;
  const Execution& execution;

  [[nodiscard]] Crew crew() const { return {ranks, execution}; }
  /// The same run on this rank by itself, so that no call communicates.
  [[nodiscard]] Run alone(const Execution& threads) const {
    static const Ranks one;
    return {options, inputs, one, threads};
  }
  /// Collective. Ranks::all_or_none for a step that reads the inputs. If it fails and a file has changed,
  /// that is reported as the cause.
  void read(const std::function<void()>& step) const {
    try {
      ranks.all_or_none(step);
    } catch (const Error&) {
      check_inputs();
      throw;
    }
  }
  /// Collective. Throws Error if a file has changed.
  void check_inputs() const {
    ranks.all_or_none([&] { inputs.check_all(); });
  }
  /// Collective, for a failure that every rank has found.
  void fail(const std::string& message) const {
    ranks.all_or_none([&] { throw Error(message); });
  }
};

}  // namespace clustcmp
