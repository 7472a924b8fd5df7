#include "core/pairing/optimal/tight_matching.hpp"

#include <vector>

#include "core/pairing/optimal/push_relabel.hpp"

namespace clustcmp {
namespace {

/// The tight cells of the rows that have a dual.
template <class Weight>
Pattern tight_cells(const Market<Weight>& market) {
  const auto& [graph, rows, columns, meter] = market;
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
void match_tight_cells(const Market<Weight>& market) {
  // A row whose dual is 0 can do without its column, and gets it back only if no other row takes it.
  std::vector<std::pair<ClusterId, ClusterId>> spare_pairs;
  for (ClusterId row = 0; row < market.rows.size(); ++row) {
    if (market.rows.duals[row] > 0 || market.rows.partners[row] == no_cluster) continue;
    spare_pairs.emplace_back(row, market.rows.partners[row]);
    unpair(market.rows, market.columns, row);
  }
  maximize_pairs(tight_cells(market), market.rows.partners, market.columns.partners, market.meter);
  for (const auto& [row, column] : spare_pairs) {
    if (market.columns.partners[column] == no_cluster) market.pair(row, column);
  }
}

template void match_tight_cells(const Market<Count>&);
template void match_tight_cells(const Market<double>&);

}  // namespace clustcmp
