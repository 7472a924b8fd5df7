#include "make_result.hpp"

#include <algorithm>

#include "clustcmp/core/base/memory.hpp"

namespace clustcmp {

Result make_result(const TableReading& reading, Scores scores) {
  return {reading.reference_source, reading.candidate_source, reading.aligned_by, reading.ignored_items,
          std::move(scores)};
}

RunFigures run_figures(const TableReading& reading, const JobContext& context, const Stopwatch& since_start) {
  return {context.ranks.size(),
          context.execution.threads(),
          std::max(reading.peak_memory_bytes, peak_memory_bytes()),
          reading.count_seconds,
          reading.reduce_seconds,
          since_start.seconds()};
}

}  // namespace clustcmp
