#include "clustcmp/core/indices/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/read_tables.hpp"
#include "formats/files/output_file.hpp"
#include "input_options.hpp"
#include "job.hpp"
#include "report/sweep.hpp"

namespace clustcmp {
namespace {

/// Collective. Scores each candidate in turn, and keeps only its figures, on rank 0.
std::vector<Result> compare_all(const Request& input, const ScoreRequest& request,
                                const JobContext& context) {
  std::vector<Result> results;
  std::set<std::string> notes;
  Stopwatch watch;
  read_tables(input, context.ranks, context.execution, [&](Reading reading) {
    for (const std::string& note : reading.result.notes) {
      if (notes.insert(note).second) context.console.note(note);
    }
    const Execution execution = context.within(fmt::format("candidate {}", results.size() + 1));
    reading.score(request, context.ranks.for_root(execution));
    Result& result = results.emplace_back(std::move(reading.result));
    result.run.total_seconds = std::exchange(watch, Stopwatch()).seconds();
    for (NamedPairing& named : result.scores.pairings) release(named.pairing.column_of_row);
  });
  std::ranges::stable_sort(results, {},
                           [](const Result& result) { return result.scores.candidate.clusters; });
  return results;
}

void sweep(const Arguments& arguments, const JobContext& context) {
  if (arguments.operands().size() < 2) throw UsageError("sweep takes a reference and at least one candidate");
  Request input = input_request(arguments, {"plot"});
  input.is_sweep = true;
  const auto asked = arguments.list("index");
  const ScoreRequest shown =
      make_request(std::vector<std::string>(), asked.value_or(std::vector<std::string>()));
  // The JSON holds what compare's does; the table needs only what it shows.
  const ScoreRequest request =
      with_sweep_indices(arguments.has("json") ? make_request(std::nullopt, asked) : shown);
  const auto plot = arguments.text("plot");

  const std::vector<Result> results = compare_all(input, request, context);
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
