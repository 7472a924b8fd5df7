#include "report/matrix.hpp"

#include "command_options.hpp"
#include "job.hpp"

namespace clustcmp {
namespace {

void matrix(const Arguments& arguments, const JobContext& context) {
  if (arguments.operands().empty())
    throw UsageError("matrix takes at least two sources, or one whose NAME is a glob");
  const MatrixResult result = run_matrix(command_of(arguments, 0), context.crew());
  context.ranks.on_root([&] {
    for (const std::string& note : result.notes) context.console.note(note);
    context.console.print(arguments.has("json") ? matrix_json(result) : matrix_text(result));
  });
}

}  // namespace

Job matrix_job() {
  return {"matrix",
          "SOURCE...",
          "Compares every clustering with every other, to show how stable they are.",
          "Sources are as for compare, and a NAME can be a quoted glob. Each source is read once, and\n"
          "the reference is the row.\n\n"
          "Examples:\n"
          "  clustcmp matrix 'cells.h5ad:leiden_*' --plot stability.svg\n"
          "  clustcmp matrix runs/*.csv --index ami,adjusted_rand --csv pairs.csv\n",
          with_input_options({
              {"json", "", "print the matrices as JSON"},
              {"index", "LIST", "index names, or all (default: adjusted_rand)"},
              {"plot", "OUT.svg", "draw the matrices"},
              {"csv", "OUT.csv", "write a row for each two sources"},
          }),
          matrix};
}

}  // namespace clustcmp
