#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include "core/base/add_once.hpp"
#include "formats/files/output_file.hpp"
#include "job.hpp"
#include "papers/reproduce/classified_items.hpp"
#include "papers/reproduce/reproduction.hpp"
#include "papers/reproduce/run_experiment.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

bool needs_data(int table) { return !experiments_of(table)[0].data_file.empty(); }

/// The tables to run, each once, in the order asked for.
std::vector<int> tables_of(const Arguments& arguments, Console& console) {
  const std::string choices =
      fmt::format("tables from {} to {}, or all", first_paper_table, last_paper_table);
  if (arguments.operands().empty()) throw UsageError("reproduce takes " + choices);
  std::vector<int> tables;
  for (const std::string& word : arguments.operands()) {
    bool known = false;
    for (int table = first_paper_table; table <= last_paper_table; ++table) {
      if (word != "all" && word != std::to_string(table)) continue;
      known = true;
      if (arguments.has("data") || !needs_data(table)) {
        add_once(tables, table);
      } else if (word != "all") {
        throw UsageError(
            fmt::format("Table {} needs --data, the folder that scripts/prepare_uci.py writes", table));
      }
    }
    if (!known) throw UsageError(fmt::format("reproduce takes {}, not '{}'", choices, word));
  }
  if (!arguments.has("data") && std::ranges::count(arguments.operands(), "all") > 0) {
    console.note("skipping Tables 4 to 8, which need --data, the folder that scripts/prepare_uci.py writes");
  }
  return tables;
}

ClassifiedItems read_data(const Experiment& experiment, const fs::path& folder) {
  const fs::path file = folder / experiment.data_file;
  if (!fs::exists(file)) {
    throw Error(fmt::format("Table {} needs {}, which scripts/prepare_uci.py writes", experiment.table,
                            file.string()));
  }
  ClassifiedItems data = read_classified_items(file, std::string(experiment.class_column));
  const std::size_t classes = std::ranges::max(data.classes) + 1;
  if (data.classes.size() != experiment.items || classes != experiment.clusters) {
    throw Error(fmt::format(
        "{} has {} items in {} classes, but the paper's has {} in {}: write it with scripts/prepare_uci.py",
        file.string(), data.classes.size(), classes, experiment.items, experiment.clusters));
  }
  return data;
}

void save(const fs::path& folder, int table, const std::string& markdown, const std::string& json) {
  const auto file = [&](int number, std::string_view type) {
    return folder / fmt::format("table-{}.{}", number, type);
  };
  write_text(file(table, "md"), markdown);
  write_text(file(table, "json"), json);
  // The plots cover the whole folder, which the tasks of a job array fill together.
  std::vector<std::string> saved;
  for (int number = first_paper_table; number <= last_paper_table; ++number) {
    saved.push_back((std::ostringstream() << std::ifstream(file(number, "json")).rdbuf()).str());
  }
  for (const NamedPlot& plot : time_plots(saved)) write_text(folder / plot.file, plot.svg);
}

void make_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), failure.message()));
}

std::vector<Outcome> run_table(int table, const ClassifiedItems* data, std::uint64_t seed, unsigned draws,
                               const JobContext& context) {
  std::vector<Outcome> outcomes;
  for (Experiment experiment : experiments_of(table)) {
    if (table >= first_large_table) experiment.draws = draws;
    const Execution execution =
        context.execution.within(fmt::format("Table {}, {}", table, experiment.kinds));
    outcomes.push_back(run_experiment(experiment, data, seed, context.ranks, execution));
  }
  return outcomes;
}

void reproduce(const Arguments& arguments, const JobContext& context) {
  const std::uint64_t seed = arguments.number("seed", 0, UINT64_MAX).value_or(Recipe().seed);
  const std::vector<int> tables = tables_of(arguments, context.console);
  constexpr unsigned most_draws = 100'000;
  const auto draws = static_cast<unsigned>(arguments.number("draws", 1, most_draws).value_or(1));
  if (arguments.has("draws") && std::ranges::max(tables) < first_large_table)
    throw UsageError(fmt::format("--draws is for Tables {} to {}; the others have the paper's draws",
                                 first_large_table, last_paper_table));
  const std::optional<std::string> out = arguments.text("out");
  RunFigures figures{.ranks = context.ranks.size(), .threads = context.execution.threads()};
  const std::string legend = reproduction_legend(seed, figures);
  const auto json_of = [&](const std::vector<Outcome>& outcomes) {
    figures.total_seconds = context.since_start.seconds();
    return reproduction_json(outcomes, seed, figures);
  };

  std::map<int, ClassifiedItems> data;
  context.ranks.all_or_none([&] {
    for (const int table : tables) {
      if (needs_data(table))
        data[table] = read_data(experiments_of(table)[0], arguments.text("data").value_or(""));
    }
    if (out && context.ranks.is_root()) make_folder(*out);
  });

  std::vector<Outcome> all;
  for (const int table : tables) {
    const std::vector<Outcome> outcomes =
        run_table(table, data.contains(table) ? &data[table] : nullptr, seed, draws, context);
    all.insert(all.end(), outcomes.begin(), outcomes.end());
    context.ranks.on_root([&] {
      const std::string markdown = reproduction_markdown(outcomes);
      if (out) save(*out, table, markdown + legend, json_of(outcomes));
      if (!arguments.has("json")) context.console.print(markdown);
    });
  }
  context.ranks.on_root([&] { context.console.print(arguments.has("json") ? json_of(all) : legend); });
}

}  // namespace

Job reproduce_job() {
  return {"reproduce",
          "TABLE...",
          "Runs the SMBP paper's Tables 2 to 14, or all, and prints each beside the paper's figures.",
          "Tables 2 and 3 measure cluster sizes, 4 to 8 pair the classes of UCI data sets with random\n"
          "clusterings, and 9 to 14 pair two random clusterings of 100k to 400M items. "
          "No label touches a disk.\n\n"
          "Examples:\n"
          "  clustcmp reproduce all --data uci --out results\n"
          "  mpirun -n 64 clustcmp reproduce 12 13 14 --json\n",
          {
              {"data", "DIR", "the UCI files for Tables 4 to 8, from scripts/prepare_uci.py"},
              {"out", "DIR", "save each table as Markdown and JSON, and plot the times"},
              {"draws", "N", "how often to draw the labels of Tables 10 to 14 (default: 1, as in the paper)"},
              {"seed", "S", "the seed of the labels (default: 1)"},
              {"json", "", "print the results as JSON"},
          },
          reproduce};
}

}  // namespace clustcmp
