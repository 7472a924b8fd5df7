#include "report/sweep.hpp"

#include "clustcmp/core/indices/sweep.hpp"
#include "report/figures.hpp"
#include "report/json_object.hpp"
#include "report/markup.hpp"
#include "report/plot.hpp"
#include "report/text_table.hpp"

namespace clustcmp {
namespace {

/// Null if the index has no value for any candidate.
const Result* pick(std::span<const Result> candidates, std::string_view index) {
  std::vector<const Scores*> scores;
  for (const Result& result : candidates) scores.push_back(&result.scores);
  const auto place = pick_candidate(scores, index);
  return place ? &candidates[*place] : nullptr;
}

std::string clusters_of(const Result& result) { return counted(result.scores.candidate.clusters, "cluster"); }

}  // namespace

std::string sweep_text(std::span<const Result> candidates, std::span<const std::string> more_indices) {
  std::vector<std::string> indices = with_sweep_indices({}).indices;
  for (const std::string& name : more_indices) {
    if (std::ranges::count(indices, name) == 0) indices.push_back(name);
  }
  std::vector<TextRow> rows{{"candidate", "clusters", "items"}};
  rows[0].insert(rows[0].end(), indices.begin(), indices.end());
  for (const Result& result : candidates) {
    rows.push_back({printable(result.candidate_source), with_commas(result.scores.candidate.clusters),
                    with_commas(result.scores.items)});
    for (const std::string& name : indices) rows.back().push_back(index_figure(result.scores.index(name)));
  }

  std::vector<TextRow> picks{{"index", "picks"}};
  for (const std::string_view index : picking_indices) {
    const Result* best = pick(candidates, index);
    picks.push_back({std::string(index), best != nullptr ? printable(best->candidate_source) : "none",
                     best != nullptr ? clusters_of(*best) : ""});
  }
  return text_table(rows, '<' + std::string(rows[0].size() - 1, '>')) + '\n' + text_table(picks, "<<<");
}

std::string sweep_json(std::span<const Result> candidates) {
  Json json{{"candidates", Json::array()}, {"best", Json::object()}};
  for (const Result& result : candidates) json["candidates"].push_back(json_object(result));
  for (const std::string_view index : picking_indices) {
    const Result* best = pick(candidates, index);
    json["best"][std::string(index)] = best != nullptr ? Json(best->candidate_source) : Json();
  }
  return json_text(json);
}

std::string sweep_svg(std::span<const Result> candidates) {
  Plot plot{"The chi curves, whose smallest gap picks the number of clusters", "Number of clusters",
            "Chi-squared of the table in percent"};
  for (const std::string_view name : chi_curves) {
    Curve curve{std::string(name), {}, plot.curves.size()};
    for (const Result& result : candidates) {
      curve.points.push_back(
          {static_cast<double>(result.scores.candidate.clusters), result.scores.index(name).value_or(0)});
    }
    plot.curves.push_back(std::move(curve));
  }
  if (const Result* best = pick(candidates, "chi_gap")) {
    const std::string& source = best->candidate_source;
    plot.mark = {static_cast<double>(best->scores.candidate.clusters),
                 "smallest gap: " + clusters_of(*best) + ", " + source.substr(source.rfind('/') + 1)};
  }
  return to_svg(plot);
}

}  // namespace clustcmp
