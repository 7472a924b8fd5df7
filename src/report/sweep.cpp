#include "report/sweep.hpp"

#include "clustcmp/core/indices/registry.hpp"
#include "clustcmp/core/indices/sweep.hpp"
#include "report/figures.hpp"
#include "report/json_object.hpp"
#include "report/markup.hpp"
#include "report/plot.hpp"
#include "report/text_table.hpp"

namespace clustcmp {
namespace {

const Result* pick(std::span<const Result> candidates, std::string_view index) {
  std::vector<const Scores*> scores;
  for (const Result& result : candidates) scores.push_back(&result.scores);
  const auto place = pick_candidate(scores, index);
  return place ? &candidates[*place] : nullptr;
}

std::string clusters_of(const Result& result) { return counted(result.scores.candidate.clusters, "cluster"); }

IndexNames shown_indices(const IndexNames& asked) { return with_sweep_indices({{}, asked}).indices; }

/// The `curves` against the number of clusters, with a mark where `picker` is best.
Picture chart(Plot plot, std::span<const Result> candidates, std::span<const std::string_view> curves,
              std::string_view picker, const std::string& caption) {
  constexpr std::size_t longest_name = 40;
  plot.x_label = "Number of clusters";
  for (const std::string_view name : curves) {
    Curve& curve = plot.curves.emplace_back(Curve{std::string(name), {}, plot.curves.size()});
    for (const Result& result : candidates) {
      if (const std::optional<double> value = result.scores.index(name))
        curve.points.push_back({static_cast<double>(result.scores.candidate.clusters), *value});
    }
  }
  if (const Result* best = pick(candidates, picker)) {
    const std::string& source = best->candidate_source;
    plot.mark = {static_cast<double>(best->scores.candidate.clusters),
                 caption + ": " + clusters_of(*best) + ", " +
                     shortened(printable(source.substr(source.rfind('/') + 1)), longest_name)};
  }
  return picture_of(plot);
}

/// Each candidate's mean over the groups, and its worst group.
std::string groups_text(std::span<const Result> candidates, const SourceNames& names,
                        const std::string& index) {
  constexpr std::size_t longest_name = 24;
  const double sign = find_index(index).lower_is_better() ? -1 : 1;
  std::vector<TextRow> rows{{"candidate", "mean", "worst", "in the group"}};
  for (const Result& result : candidates) {
    std::vector<std::pair<double, const Result*>> values;
    double sum = 0;
    for (const Result& group : result.groups) {
      const std::optional<double> value = group.scores.index(index);
      if (!value) continue;
      values.emplace_back(*value, &group);
      sum += *value;
    }
    TextRow& row = rows.emplace_back(TextRow{names.shown[rows.size() - 1]});
    if (values.empty()) {
      row.resize(rows[0].size());
      continue;
    }
    const auto [worst, group] =
        std::ranges::min(values, {}, [&](const auto& value) { return sign * value.first; });
    row.insert(row.end(), {index_figure(sum / static_cast<double>(values.size())), index_figure(worst),
                           shortened(printable(group->group.text), longest_name)});
  }
  return '\n' + index_title(index, candidates.front().scores.in_bits) + " by group:\n" + fitted_table(rows);
}

}  // namespace

std::vector<std::pair<std::string, const Result*>> picks_of(std::span<const Result> candidates,
                                                            const IndexNames& asked) {
  std::vector<std::pair<std::string, const Result*>> picks;
  for (const std::string& index : pickers(asked)) picks.emplace_back(index, pick(candidates, index));
  return picks;
}

std::string sweep_text(std::span<const Result> candidates, const IndexNames& asked) {
  const bool in_bits = candidates.front().scores.in_bits;
  std::vector<std::string> sources(candidates.size());
  std::ranges::transform(candidates, sources.begin(), &Result::candidate_source);
  const SourceNames names = source_names(sources);
  std::vector<TextRow> rows{{"candidate", "clusters", "items"}};
  for (const std::string& name : shown_indices(asked)) rows[0].push_back(index_title(name, in_bits));
  for (const Result& result : candidates) {
    rows.push_back({names.shown[rows.size() - 1], with_commas(result.scores.candidate.clusters),
                    with_commas(result.scores.items)});
    for (const std::string& name : shown_indices(asked))
      rows.back().push_back(index_figure(result.scores.index(name)));
  }

  std::vector<TextRow> picks{{"index", "picks"}};
  for (const auto& [index, best] : picks_of(candidates, asked))
    picks.push_back({index, best != nullptr ? names.shown[best - candidates.data()] : "none",
                     best != nullptr ? clusters_of(*best) : ""});
  const std::string groups =
      candidates.front().has_groups ? groups_text(candidates, names, shown_indices(asked).front()) : "";
  return names.preface + fitted_table(rows) + groups + '\n' + text_table(picks, "<<<");
}

std::string sweep_json(std::span<const Result> candidates, const IndexNames& asked) {
  Json json{{"candidates", Json::array()}, {"best", Json::object()}};
  for (const Result& result : candidates) json["candidates"].push_back(json_object(result));
  for (const auto& [index, best] : picks_of(candidates, asked))
    json["best"][index] = best != nullptr ? Json(best->candidate_source) : Json();
  return json_text(json);
}

std::string sweep_svg(std::span<const Result> candidates, const IndexNames& asked) {
  std::vector<Picture> charts;
  for (const std::string_view name : asked) {
    if (pick(candidates, name) == nullptr) continue;
    const IndexSpec& index = find_index(name);
    charts.push_back(chart({.title = std::string(index.summary),
                            .y_label = index_title(name, candidates.front().scores.in_bits)},
                           candidates, {&name, 1}, name, index.lower_is_better() ? "lowest" : "highest"));
  }
  charts.push_back(chart({.title = "The chi curves, whose smallest gap picks the number of clusters",
                          .y_label = "Chi-squared of the table in percent"},
                         candidates, chi_curves, "chi_gap", "smallest gap"));
  return svg_file("Indices by the number of clusters", charts);
}

void list_sweep(std::span<const Result> candidates, const IndexNames& asked, const TakeBatch& take) {
  using Type = SheetColumn::Type;
  SheetBatch columns{{"candidate"}, {"clusters", Type::integer}, {"items", Type::unsigned_integer}};
  for (const std::string& name : shown_indices(asked)) columns.push_back({name, Type::real});
  SheetFiller sheet(std::move(columns), take);
  for (const Result& result : candidates) {
    sheet.next().add_text(result.candidate_source);
    sheet.next().add_number(result.scores.candidate.clusters);
    sheet.next().add_number(result.scores.items);
    for (const std::string& name : shown_indices(asked)) sheet.next().add_real(result.scores.index(name));
  }
  sheet.finish();
}

}  // namespace clustcmp
