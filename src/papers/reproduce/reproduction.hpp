#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/result.hpp"
#include "papers/reproduce/experiment.hpp"

namespace clustcmp {

/// One of the paper's tables beside ours, under a heading. It is lined up to be read as plain text too.
[[nodiscard]] std::string reproduction_markdown(std::span<const Outcome> table);

/// What the columns mean, and how the figures were made.
[[nodiscard]] std::string reproduction_legend(std::uint64_t seed, const RunFigures& run);

/// A row per experiment and method.
[[nodiscard]] std::string reproduction_json(std::span<const Outcome> outcomes, std::uint64_t seed,
                                            const RunFigures& run);

struct NamedPlot {
  std::string file;
  std::string svg;
};

/// Each method's time against the number of clusters: one plot for the random clusterings and one for the
/// data sets, if there are any. It takes texts of reproduction_json, so that separate runs add up to one
/// plot, and passes over any other text.
[[nodiscard]] std::vector<NamedPlot> time_plots(std::span<const std::string> saved_tables);

}  // namespace clustcmp
