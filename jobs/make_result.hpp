#pragma once

#include "clustcmp/io/read_table.hpp"
#include "job.hpp"
#include "report/result.hpp"

namespace clustcmp {

/// The result of a reading and its scores, without the figures of the run.
[[nodiscard]] Result make_result(const TableReading& reading, Scores scores);

/// How the run has gone up to now, on rank 0.
[[nodiscard]] RunFigures run_figures(const TableReading& reading, const JobContext& context,
                                     const Stopwatch& since_start);

}  // namespace clustcmp
