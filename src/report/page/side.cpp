#include "report/page/side.hpp"

#include <fmt/format.h>

#include "report/markup.hpp"

namespace clustcmp::page {

std::string Side::label(ClusterId cluster, std::size_t longest) const {
  const std::string whole = printable(labels.name(cluster));
  const std::string start = fmt::format("{:.{}}", whole, longest);
  return escape_markup(start) + (start.size() < whole.size() ? "…" : "");
}

Sides sides_of(const Table& table, const Pairing<Count>& pairing) {
  Buffer<ClusterId> row_of_column(table.columns(), no_cluster);
  for (ClusterId row = 0; row < table.rows(); ++row) {
    if (pairing.column_of_row[row] != no_cluster) row_of_column[pairing.column_of_row[row]] = row;
  }
  return {Side{"reference", table.reference(), table.row_sizes(), pairing.column_of_row},
          Side{"candidate", table.candidate(), table.column_sizes(), std::move(row_of_column)}};
}

}  // namespace clustcmp::page
