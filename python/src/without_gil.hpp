#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "clustcmp/core/base/execution.hpp"

namespace clustcmp::python {

/// Nothing for every core that the process may use.
using Threads = std::optional<int>;
/// About how many items or cells some work covers. Work of an unknown size is taken to be long.
using WorkSize = std::optional<std::uint64_t>;
inline constexpr WorkSize unknown_size;

struct Effort {
  WorkSize size;
  Threads threads;
};

/// Runs `work` with the GIL released. During long work Python's signal handlers still run, and an
/// exception from one, such as KeyboardInterrupt, stops the work and is rethrown.
void run_without_gil(const Effort& effort, const std::function<void(const Execution&)>& work);

/// The same, for work that has a result.
template <class Work>
auto without_gil(const Effort& effort, const Work& work) {
  std::optional<decltype(work(Execution()))> result;
  run_without_gil(effort, [&](const Execution& execution) { result.emplace(work(execution)); });
  return std::move(result).value();
}

}  // namespace clustcmp::python
