#pragma once

#include "clustcmp/core/table/count_row.hpp"
#include "mpi/page.hpp"

namespace clustcmp {

/// A row in a page: its number and form, the listed counts, their columns, and then any bytes.
class RowFormat {
 public:
  struct Record {
    ClusterId row = 0;
    RowView<Count> cells;
  };

  explicit RowFormat(ClusterId column_count)
      : column_count_(column_count), sum_(column_count), form_(column_count) {}

  static ClusterId key(const Record& record) { return record.row; }
  static std::size_t bytes(std::size_t narrow, std::size_t listed) {
    return padded(sizeof(Head) + listed * listed_cell_bytes + narrow);
  }
  static std::size_t bytes(const Record& record) {
    return bytes(record.cells.narrow.size(), record.cells.columns.size());
  }

  static void write(const Record& record, std::byte* place) {
    const auto& [narrow, columns, counts] = record.cells;
    place = put(
        place, Head{record.row, static_cast<ClusterId>(columns.size()) | (narrow.empty() ? 0 : narrow_flag)});
    put_all(put_all(put_all(place, counts), columns), narrow);
  }

  [[nodiscard]] Record read(const std::byte* place) const {
    const auto head = get<Head>(place);
    const std::size_t listed = head.listed & ~narrow_flag;
    const auto* counts = reinterpret_cast<const Count*>(place + sizeof head);
    const auto* columns = reinterpret_cast<const ClusterId*>(counts + listed);
    const auto* narrow = reinterpret_cast<const std::uint8_t*>(columns + listed);
    return {head.row,
            {{narrow, (head.listed & narrow_flag) != 0 ? column_count_ : 0},
             {columns, listed},
             {counts, listed}}};
  }

  [[nodiscard]] Record merge(const Record& left, const Record& right) {
    return {left.row, form_.smallest_form(sum_.sum(left.cells, right.cells))};
  }

 private:
  struct Head {
    ClusterId row;
    ClusterId listed;  // with narrow_flag
  };
  static constexpr ClusterId narrow_flag = max_clusters + 1;

  ClusterId column_count_;
  CountRow sum_;
  CountRow form_;
};

}  // namespace clustcmp
