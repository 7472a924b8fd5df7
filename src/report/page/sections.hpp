#pragma once

#include <string>

#include "engine/result.hpp"
#include "report/figures.hpp"
#include "report/page/heat_grid.hpp"
#include "report/svg.hpp"

// The parts of the page, each as markup.
namespace clustcmp::page {

[[nodiscard]] inline std::string percent_markup(double share) { return escape_markup(percent(share)); }

[[nodiscard]] std::string scores_section(const Scores& scores, const NamedPairing& pairing,
                                         const Sides& sides);
/// These two are empty unless they were asked for.
[[nodiscard]] std::string objects_section(const Scores& scores);
[[nodiscard]] std::string groups_section(const Result& result);
/// The map and its legend.
[[nodiscard]] std::vector<Picture> heat_map(const HeatGrid& grid, const Sides& sides);
[[nodiscard]] std::string heat_map_section(const HeatGrid& grid, const Sides& sides);
[[nodiscard]] std::string clusters_sections(const Table& table, const Sides& sides);
[[nodiscard]] std::string sizes_section(const Table& table);
[[nodiscard]] std::string all_scores_section(const Scores& scores);

}  // namespace clustcmp::page
