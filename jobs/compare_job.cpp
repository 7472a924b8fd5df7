#include <fmt/format.h>
#include <fmt/ranges.h>

#include "clustcmp/core/pairing/registry.hpp"
#include "command_options.hpp"
#include "job.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace clustcmp {
namespace {

void compare(const Arguments& arguments, const JobContext& context) {
  if (arguments.operands().empty() || arguments.operands().size() > 2)
    throw UsageError("compare takes two sources, or one that holds both sides (put quotes around a glob)");
  std::optional<Reading> reading = run_compare(command_of(arguments, 1), context.crew());
  context.ranks.on_root([&] {
    Result& result = reading.value().result;
    for (const std::string& note : result.notes) context.console.note(note);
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
          "  clustcmp compare old/:cluster_id new/:cluster_id --all-items --clusters changes.csv\n"
          "  clustcmp compare truth/ predicted/ --by-file --objects\n"
          "  clustcmp compare truth.csv:class found.csv:cluster --pairing none --index ami,adjusted_rand\n",
          with_reference_options({
              {"json", "", "print the full result as JSON"},
              {"pairing", "LIST",
               fmt::format("some of {}; all (the default), or none", fmt::join(pairing_names(true), ", "))},
              {"index", "LIST",
               "index names, all, or none (default: all but the two that need a pairing of their own)"},
              {"features", "SOURCE", "a row of numbers per item; adds the centroid pairing"},
              {"objects", "", "match objects by their intersection over union (IoU)"},
              {"iou", "LIST", "the thresholds for --objects (default: 0.5 to 0.95 by 0.05)"},
              {"background", "L", "the label that is no object (default: 0)"},
              {"reference-sample", "HOW",
               "the reference is a sample of whole clusters, drawn uniform or by-size; gives estimates"},
              {"pairs", "OUT", "write each cluster with its partner, as .csv or .parquet"},
              {"clusters", "OUT", "write each cluster with what became of it, the worst first"},
              {"locate", "N", "add to --clusters where the first N of each side go wrong"},
              {"items", "OUT", "write each item with the reference labels that its cluster can take"},
              {"report", "OUT.html", "write a page that shows where the two differ"},
              {"plot", "OUT.svg", "draw the table as a heat map"},
              {"save-table", "OUT",
               "write the non-empty cells as .csv, .parquet or .h5, which compare reads again"},
          }),
          compare};
}

}  // namespace clustcmp
