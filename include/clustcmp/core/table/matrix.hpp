#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/table/row_view.hpp"

namespace clustcmp {

/// The flat arrays behind a Matrix. Without narrow rows they are compressed sparse rows.
template <class Weight>
struct MatrixArrays {
  ClusterId column_count = 0;
  Buffer<std::uint64_t> starts{0};  // row i lists the cells starts[i] to starts[i + 1]
  Buffer<ClusterId> columns;
  Buffer<Weight> weights;
  Buffer<ClusterId> narrow_slots;  // a row's place in `narrow` or no_cluster; empty if no row is narrow
  Buffer<std::uint8_t> narrow;     // column_count bytes a slot
};

/// An immutable map per row, of counts or of real weights. Rows and columns may be empty.
template <class Weight>
class Matrix {
 public:
  Matrix() = default;
  explicit Matrix(MatrixArrays<Weight> arrays) : arrays_(std::move(arrays)) {}

  [[nodiscard]] ClusterId rows() const { return static_cast<ClusterId>(arrays_.starts.size() - 1); }
  [[nodiscard]] ClusterId columns() const { return arrays_.column_count; }
  [[nodiscard]] const MatrixArrays<Weight>& arrays() const& { return arrays_; }
  [[nodiscard]] MatrixArrays<Weight> arrays() && { return std::move(arrays_); }

  [[nodiscard]] RowView<Weight> row(ClusterId row) const {
    const std::uint64_t start = arrays_.starts[row];
    const std::size_t listed = arrays_.starts[row + 1] - start;
    RowView<Weight> view{
        {}, {arrays_.columns.data() + start, listed}, {arrays_.weights.data() + start, listed}};
    if (!arrays_.narrow_slots.empty() && arrays_.narrow_slots[row] != no_cluster) {
      view.narrow = {arrays_.narrow.data() + std::size_t{arrays_.narrow_slots[row]} * columns(), columns()};
    }
    return view;
  }

 private:
  MatrixArrays<Weight> arrays_;
};

}  // namespace clustcmp
