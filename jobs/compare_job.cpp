#include <fmt/format.h>
#include <fmt/ranges.h>

#include "clustcmp/core/pairing/registry.hpp"
#include "engine/read_tables.hpp"
#include "formats/files/output_file.hpp"
#include "formats/saved_table.hpp"
#include "input_options.hpp"
#include "job.hpp"
#include "report/html.hpp"
#include "report/json.hpp"
#include "report/pairs.hpp"
#include "report/text.hpp"

namespace clustcmp {
namespace {

ScoreRequest request_of(const Arguments& arguments) {
  try {
    return make_request(arguments.list("pairing"), arguments.list("index"), arguments.has("features"));
  } catch (const NeedsFeatures& error) {
    throw UsageError(fmt::format("{}, or give --features", error.what()));
  }
}

void write_differences(const Arguments& arguments, const Result& result, const Table& table) {
  const NamedPairing& shown = *result.scores.shown_pairing();
  if (const auto path = arguments.text("pairs")) {
    write_file(*path, [&](std::ostream& out) { write_pairs(out, table, shown.pairing); });
  }
  if (const auto path = arguments.text("report")) {
    write_file(*path, [&](std::ostream& out) { out << to_html(result, table, shown); });
  }
}

void compare(const Arguments& arguments, const JobContext& context) {
  if (arguments.operands().empty() || arguments.operands().size() > 2)
    throw UsageError("compare takes two sources, or one that holds both sides (put quotes around a glob)");
  arguments.forbid_together("features", "singletons-reference");
  arguments.forbid_together("features", "singletons-candidate");
  const Request input = input_request(arguments, {"pairs", "report", "save-table"});
  const ScoreRequest request = request_of(arguments);
  const bool shows_differences = arguments.has("pairs") || arguments.has("report");
  if (shows_differences && request.pairings.empty()) throw UsageError("--pairs and --report need a pairing");
  const std::optional<std::string> table_path = arguments.text("save-table");
  if (table_path) check_table_name(*table_path);
  read_tables(input, context.ranks, context.execution, [&](Reading reading) {
    Result& result = reading.result;
    for (const std::string& note : result.notes) context.console.note(note);
    if (table_path) save_table(reading.table, *table_path);
    reading.score(request, context.ranks.for_root(context.execution));
    if (shows_differences) write_differences(arguments, result, reading.table);
    result.run.total_seconds = context.since_start.seconds();
    context.console.print(arguments.has("json") ? to_json(result) : to_text(result));
  });
}

}  // namespace

Job compare_job() {
  return {"compare",
          "REFERENCE [CANDIDATE]",
          "Pairs the clusters of two clusterings and scores how far they agree.",
          "A source is PATH[:NAME][SLICE]: an array in HDF5, Zarr, N5, NumPy, TIFF or PNG, a column of\n"
          "AnnData, Parquet or text, or a list of clusters. PATH can be a directory or a quoted glob. One\n"
          "PATH alone holds 'reference' and 'candidate'.\n\n"
          "Examples:\n"
          "  mpirun -n 64 clustcmp compare data.h5 --json\n"
          "  clustcmp compare truth.h5:/stack 'run/part-*.h5:/labels' --ignore-reference 0\n"
          "  clustcmp compare cells.h5ad:cell_type cells.h5ad:leiden --pairs pairs.csv --report report.html\n"
          "  clustcmp compare truth.csv:class found.csv:cluster --pairing none --index ami,adjusted_rand\n",
          with_input_options({
              {"json", "", "print the full result as JSON"},
              {"pairing", "LIST",
               fmt::format("some of {}; all (the default), or none", fmt::join(pairing_names(true), ", "))},
              {"index", "LIST",
               "index names, all, or none (default: all but the two that need a pairing of their own)"},
              {"features", "SOURCE", "a row of numbers per item; adds the centroid pairing"},
              output_option("pairs", {".csv"}, "write each cluster with its partner, overlap and size"),
              output_option("report", {".html", ".htm"}, "write a page that shows where the two differ"),
              {"save-table", "OUT", "write the non-empty cells as .csv or .h5, which compare reads again"},
          }),
          compare};
}

}  // namespace clustcmp
