#include "report/sweep.hpp"

#include <set>

#include "command_options.hpp"
#include "job.hpp"

namespace clustcmp {
namespace {

void sweep(const Arguments& arguments, const JobContext& context) {
  if (arguments.operands().size() < 2) throw UsageError("sweep takes a reference and at least one candidate");
  std::set<std::string> notes;
  const Sweep sweep = run_sweep(command_of(arguments, 1), context.crew(), [&](const Reading& reading) {
    for (const std::string& note : reading.result.notes) {
      if (notes.insert(note).second) context.console.note(note);
    }
  });
  context.ranks.on_root([&] {
    context.console.print((arguments.has("json") ? sweep_json : sweep_text)(sweep.results, sweep.asked));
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
          "  clustcmp sweep truth.n5:s0 fragments.n5:s0 --map-candidate 'luts/*.csv' --index vi_merge\n"
          "  mpirun -n 64 clustcmp sweep truth.npy runs/*.npy --json\n",
          with_reference_options({
              {"json", "", "print each candidate's full result, and the picks, as JSON"},
              {"index", "LIST", "indices to pick by and plot, besides the usual ones"},
              {"plot", "OUT.svg", "draw those indices and the two chi curves, and mark the picks"},
              {"csv", "OUT.csv", "write a row for each candidate"},
          }),
          sweep};
}

}  // namespace clustcmp
