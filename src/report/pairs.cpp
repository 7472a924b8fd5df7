#include "report/pairs.hpp"

#include <fmt/compile.h>

#include "clustcmp/core/indices/clusters.hpp"
#include "clustcmp/core/labels/csv_text.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t flush_bytes = 1 << 16;

/// One of the two clusters may be no_cluster.
void append_pair(std::string& lines, const Table& table, ClusterId row, ClusterId column) {
  if (row != no_cluster) append_csv_label(lines, table.reference(), row);
  lines += ',';
  if (column != no_cluster) append_csv_label(lines, table.candidate(), column);
  const auto [items, sizes, jaccard] = overlap_of(table, row, column);
  fmt::format_to(std::back_inserter(lines), FMT_COMPILE(",{},{},{},{}\n"), items, sizes[0], sizes[1],
                 jaccard);
}

}  // namespace

void write_pairs(std::ostream& out, const Table& table, const Pairing<Count>& pairing) {
  std::string lines = "reference,candidate,overlap,reference_size,candidate_size,jaccard\n";
  const auto write = [&](ClusterId row, ClusterId column) {
    append_pair(lines, table, row, column);
    if (lines.size() >= flush_bytes) {
      out << lines;
      lines.clear();
    }
  };
  const auto partners = partners_of(table, pairing);
  for (ClusterId row = 0; row < table.rows(); ++row) write(row, partners[0][row]);
  for (ClusterId column = 0; column < table.columns(); ++column) {
    if (partners[1][column] == no_cluster) write(no_cluster, column);
  }
  out << lines;
}

}  // namespace clustcmp
