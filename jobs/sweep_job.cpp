#include "clustcmp/core/indices/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "clustcmp/io/check_outputs.hpp"
#include "clustcmp/io/output_file.hpp"
#include "clustcmp/io/sweep_sources.hpp"
#include "input_options.hpp"
#include "job.hpp"
#include "make_result.hpp"
#include "report/sweep.hpp"

namespace clustcmp {
namespace {

/// Collective. Scores each candidate in turn, and keeps only its figures, on rank 0.
std::vector<Result> compare_all(InputOptions options, const std::vector<std::string>& candidates,
                                const ScoreRequest& request, const JobContext& context) {
  std::vector<Result> results;
  std::set<std::string> notes;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    const Stopwatch watch;
    const Execution execution =
        context.within(fmt::format("candidate {} of {}", place + 1, candidates.size()));
    options.candidate = candidates[place];
    const TableReading reading = read_table(options, context.ranks, execution);
    context.ranks.on_root([&] {
      for (const std::string& note : reading.notes) {
        if (notes.insert(note).second) context.console.note(note);
      }
      Result result = make_result(reading, score(*reading.table, request, execution));
      result.run = run_figures(reading, context, watch);
      for (NamedPairing& named : result.scores.pairings) release(named.pairing.column_of_row);
      results.push_back(std::move(result));
    });
  }
  std::ranges::stable_sort(results, {},
                           [](const Result& result) { return result.scores.candidate.clusters; });
  return results;
}

void sweep(const Arguments& arguments, const JobContext& context) {
  const std::vector<std::string>& sources = arguments.operands();
  if (sources.size() < 2) throw UsageError("sweep takes a reference and at least one candidate");
  InputOptions options = input_options(arguments);
  options.reference = sources[0];
  const auto asked = arguments.list("index");
  const ScoreRequest shown =
      make_request(std::vector<std::string>(), asked.value_or(std::vector<std::string>()));
  // The JSON holds what compare's does; the table needs only what it shows.
  const ScoreRequest request =
      with_sweep_indices(arguments.has("json") ? make_request(std::nullopt, asked) : shown);
  const auto plot = arguments.text("plot");

  std::vector<std::string> candidates;
  std::vector<std::string> notes;
  context.ranks.all_or_none([&] {
    candidates = sweep_candidates(options, std::span(sources).subspan(1), notes, context.execution);
  });
  context.ranks.on_root([&] {
    for (const std::string& note : notes) context.console.note(note);
    for (std::size_t place = 1; plot && place < sources.size(); ++place) {
      options.candidate = sources[place];
      check_outputs({*plot}, options);
    }
  });
  const std::vector<Result> results = compare_all(options, candidates, request, context);
  context.ranks.on_root([&] {
    if (plot) write_file(*plot, [&](std::ostream& stream) { stream << sweep_svg(results); });
    context.console.print(arguments.has("json") ? sweep_json(results) : sweep_text(results, shown.indices));
  });
}

}  // namespace

Job sweep_job() {
  return {"sweep",
          "REFERENCE CANDIDATE...",
          "Compares several candidates with one reference, and picks the number of clusters.",
          "Sources are as for compare, and a candidate's NAME can be a quoted glob. The chi-index paper's\n"
          "rule is the smallest chi_gap; five other indices each pick a candidate too.\n\n"
          "Examples:\n"
          "  clustcmp sweep iris.csv:class 'kmeans.csv:k*' --plot curves.svg\n"
          "  mpirun -n 64 clustcmp sweep truth.npy runs/*.npy --json\n",
          with_input_options({
              {"json", "", "print each candidate's full result, and the picks, as JSON"},
              {"index", "LIST", "indices to show besides those that pick"},
              output_option("plot", {".svg"}, "draw the two chi curves and mark the pick"),
          }),
          sweep};
}

}  // namespace clustcmp
