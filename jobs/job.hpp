#pragma once

#include <string_view>
#include <vector>

#include "clustcmp/core/base/execution.hpp"
#include "command_line.hpp"
#include "console.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// What a running job works with.
struct JobContext {
  const Ranks& ranks;
  const Execution& execution;
  Console& console;
  const Stopwatch& since_start;

  [[nodiscard]] Crew crew() const { return {ranks, execution}; }
};

/// A subcommand. `run` is called on every rank. It may throw UsageError, which every rank finds alike;
/// any other failure must go through all_or_none.
struct Job {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string details;          // for --help, with examples
  std::vector<Option> options;  // besides --threads, --progress, --quiet and --help
  void (*run)(const Arguments&, const JobContext&);
};

[[nodiscard]] Job compare_job();
[[nodiscard]] Job generate_job();
[[nodiscard]] Job sweep_job();
[[nodiscard]] Job matrix_job();
[[nodiscard]] Job reproduce_job();

}  // namespace clustcmp
