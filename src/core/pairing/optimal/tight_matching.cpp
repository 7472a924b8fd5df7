#include "core/pairing/optimal/tight_matching.hpp"

#include <vector>

#include "core/pairing/optimal/push_relabel.hpp"

namespace clustcmp {
namespace {

/// The tight cells of the rows that have a dual.
template <class Weight>
Pattern tight_cells(const Problem<Weight>& problem) {
  const auto& [graph, rows, columns, meter] = problem;
  Pattern tight{graph.column_count, Buffer<std::uint64_t>(graph.starts.size()),
                Buffer<ClusterId>(graph.columns.size())};
  std::uint64_t kept = tight.starts[0] = 0;
  for (ClusterId row = 0; row < rows.size(); tight.starts[++row] = kept) {
    const Weight dual = rows.duals[row];
    if (dual == 0) continue;
    for (std::uint64_t cell = graph.starts[row], end = graph.starts[row + 1]; cell < end; ++cell) {
      const ClusterId column = tight.columns[kept] = graph.columns[cell];
      kept += clear_excess(dual + columns.duals[column], graph.weights[cell]) == 0;
    }
  }
  meter.count(graph.columns.size());
  tight.columns.resize(kept);
  return tight;
}

}  // namespace

template <class Weight>
void match_tight_cells(const Problem<Weight>& problem) {
  // A row whose dual is 0 can do without its column, and gets it back only if no other row takes it.
  std::vector<std::pair<ClusterId, ClusterId>> spare_pairs;
  for (ClusterId row = 0; row < problem.rows.size(); ++row) {
    if (problem.rows.duals[row] > 0 || problem.rows.partners[row] == no_cluster) continue;
    spare_pairs.emplace_back(row, problem.rows.partners[row]);
    unpair(problem.rows, problem.columns, row);
  }
  maximize_pairs(tight_cells(problem), problem.rows.partners, problem.columns.partners, problem.meter);
  for (const auto& [row, column] : spare_pairs) {
    if (problem.columns.partners[column] == no_cluster) problem.pair(row, column);
  }
}

template void match_tight_cells(const Problem<Count>&);
template void match_tight_cells(const Problem<double>&);

}  // namespace clustcmp
