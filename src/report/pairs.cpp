#include "report/pairs.hpp"

#include <fmt/compile.h>

#include <vector>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/labels/csv_text.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t flush_bytes = 1 << 16;

/// One of the two clusters may be no_cluster.
void append_pair(std::string& lines, const Table& table, ClusterId row, ClusterId column) {
  if (row != no_cluster) append_csv_label(lines, table.reference(), row);
  lines += ',';
  if (column != no_cluster) append_csv_label(lines, table.candidate(), column);
  const Count row_size = row == no_cluster ? 0 : table.row_sizes()[row];
  const Count column_size = column == no_cluster ? 0 : table.column_sizes()[column];
  const Count overlap = row == no_cluster || column == no_cluster ? 0 : table.row(row).at(column);
  fmt::format_to(std::back_inserter(lines), FMT_COMPILE(",{},{},{},{}\n"), overlap, row_size, column_size,
                 real(overlap) / real(row_size - overlap + column_size));
}

}  // namespace

void write_pairs(std::ostream& out, const Table& table, const Pairing<Count>& pairing) {
  std::string lines = "reference,candidate,overlap,reference_size,candidate_size,jaccard\n";
  const auto write = [&](ClusterId row, ClusterId column) {
    append_pair(lines, table, row, column);
    if (lines.size() >= flush_bytes) out << lines, lines.clear();
  };
  std::vector<bool> paired(table.columns());
  for (ClusterId row = 0; row < table.rows(); ++row) {
    const ClusterId column = pairing.column_of_row[row];
    if (column != no_cluster) paired[column] = true;
    write(row, column);
  }
  for (ClusterId column = 0; column < table.columns(); ++column) {
    if (!paired[column]) write(no_cluster, column);
  }
  out << lines;
}

}  // namespace clustcmp
