#include <cmath>
#include <map>

#include "papers/reproduce/reproduction.hpp"
#include "report/json_object.hpp"
#include "report/plot.hpp"

namespace clustcmp {
namespace {

Json figure(std::optional<double> value) { return value && std::isfinite(*value) ? Json(*value) : Json(); }

Json row_object(const Outcome& outcome, const Json& figures) {
  const Experiment& line = outcome.experiment;
  Json row{{"table", line.table},
           {"kinds", line.kinds},
           {"data", line.data_file.empty() ? Json() : Json(line.data_file)},
           {"items", line.items},
           {"clusters", line.clusters},
           {"draws", line.draws},
           {"count_seconds", outcome.count_seconds}};
  row.update(figures);
  return row;
}

Json size_figures(const Outcome& outcome) {
  return {{"method", nullptr},
          {"size_std", outcome.size_std},
          {"paper", {{"size_std", figure(outcome.experiment.paper_size_std)}}}};
}

Json method_figures(const Outcome& outcome, std::size_t method) {
  const MethodOutcome& ours = outcome.methods[method];
  const PaperFigures& paper = outcome.experiment.paper[method];
  return {{"method", pairing_registry<>[method].name},
          {"accuracy", ours.accuracy.mean},
          {"accuracy_std", ours.accuracy.deviation},
          {"normalized_accuracy", ours.normalized_accuracy.mean},
          {"normalized_accuracy_std", ours.normalized_accuracy.deviation},
          {"weight", ours.weight},
          {"seconds", ours.seconds},
          {"paper",
           {{"accuracy", figure(paper.accuracy)},
            {"accuracy_std", figure(paper.accuracy_std)},
            {"normalized_accuracy", figure(paper.normalized_accuracy)},
            {"seconds", figure(paper.seconds)},
            {"did_not_finish", std::isinf(paper.seconds.value_or(0))}}}};
}

/// A field, or null if `json` is not an object that has it.
Json field(const Json& json, const char* name) { return json.contains(name) ? json[name] : Json(); }

bool is_positive(const Json& json) { return json.is_number() && json.get<double>() > 0; }

/// A method's mean time at each number of clusters.
std::vector<PlotPoint> mean_times(const std::vector<Json>& rows, std::string_view method, bool of_paper,
                                  const char* key = "seconds") {
  std::map<double, std::pair<double, int>> sums;
  for (const Json& row : rows) {
    const Json seconds = field(of_paper ? field(row, "paper") : row, key);
    if (field(row, "method") != Json(method) || !is_positive(seconds) || !is_positive(field(row, "clusters")))
      continue;
    auto& [sum, count] = sums[row["clusters"].get<double>()];
    sum += seconds.get<double>();
    ++count;
  }
  std::vector<PlotPoint> points;
  points.reserve(sums.size());
  for (const auto& [clusters, total] : sums) points.push_back({clusters, total.first / total.second});
  return points;
}

Plot time_plot(const std::string& inputs, const std::vector<Json>& rows) {
  Plot plot{"Time of each pairing method on " + inputs, "Number of clusters", "Seconds, mean over the kinds",
            true};
  for (const bool of_paper : {true, false}) {
    for (std::size_t method = 0; method < pairing_registry<>.size(); ++method) {
      Curve curve{std::string(pairing_registry<>[method].name) + (of_paper ? ", paper" : ", clustcmp"),
                  mean_times(rows, pairing_registry<>[method].name, of_paper), method, of_paper};
      if (!curve.points.empty()) plot.curves.push_back(std::move(curve));
    }
  }
  // Each method's row repeats the time of counting.
  Curve counting{"counting, clustcmp", mean_times(rows, pairing_registry<>[0].name, false, "count_seconds"),
                 pairing_registry<>.size()};
  if (!counting.points.empty()) plot.curves.push_back(std::move(counting));
  return plot;
}

}  // namespace

std::string reproduction_json(std::span<const Outcome> outcomes, std::uint64_t seed, const RunFigures& run) {
  Json rows = Json::array();
  for (const Outcome& outcome : outcomes) {
    if (outcome.methods.empty()) rows.push_back(row_object(outcome, size_figures(outcome)));
    for (std::size_t method = 0; method < outcome.methods.size(); ++method) {
      rows.push_back(row_object(outcome, method_figures(outcome, method)));
    }
  }
  return json_text({{"seed", seed},
                    {"rows", rows},
                    {"run",
                     {{"version", CLUSTCMP_VERSION},
                      {"ranks", run.ranks},
                      {"threads", run.threads},
                      {"seconds", {{"total", run.total_seconds}}}}}});
}

std::vector<NamedPlot> time_plots(std::span<const std::string> saved_tables) {
  std::vector<Json> random_rows;
  std::vector<Json> data_rows;
  for (const std::string& text : saved_tables) {
    for (const Json& row : field(Json::parse(text, nullptr, /*allow_exceptions=*/false), "rows")) {
      (field(row, "data").is_null() ? random_rows : data_rows).push_back(row);
    }
  }
  std::vector<NamedPlot> plots;
  const auto add = [&](const char* file, const Plot& plot) {
    if (!plot.curves.empty()) plots.push_back({file, to_svg(plot)});
  };
  add("times.svg", time_plot("random clusterings", random_rows));
  add("times-uci.svg", time_plot("the UCI data sets", data_rows));
  return plots;
}

}  // namespace clustcmp
