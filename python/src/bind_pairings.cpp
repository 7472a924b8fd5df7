#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <bit>
#include <numeric>

#include "bindings.hpp"
#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/pairing/registry.hpp"
#include "without_gil.hpp"

namespace clustcmp::python {
namespace {

template <class Weight>
using DenseArray = nb::ndarray<const Weight, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Lists the cells that are not 0, of which there are as many as `columns` holds.
template <class Weight>
void list_cells(std::span<const Weight> cells, std::span<ClusterId> columns, Weight* weights) {
  if (columns.size() == cells.size()) {
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::copy(cells, weights);
    return;
  }
  for (ClusterId column = 0, place = 0; column < cells.size() && place < columns.size(); ++column) {
    columns[place] = column;
    weights[place] = cells[column];
    place += cells[column] != 0 ? 1 : 0;
  }
}

template <class Weight>
Matrix<Weight> from_dense(const DenseArray<Weight>& dense, const Execution& execution) {
  constexpr std::size_t cells_per_task = 1 << 17;
  const ClusterId rows = checked_clusters(dense.shape(0));
  MatrixArrays<Weight> arrays{checked_clusters(dense.shape(1)), Buffer<std::uint64_t>(rows + 1, 0)};
  const auto for_rows = [&](const auto& visit) {
    const std::size_t width = arrays.column_count;
    execution.for_ranges(rows, cells_per_task / (width + 1) + 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row)
        visit(row, std::span(dense.data() + row * width, width));
    });
  };
  for_rows([&](std::size_t row, std::span<const Weight> cells) {
    arrays.starts[row + 1] = cells.size() - std::ranges::count(cells, Weight{});
  });
  std::partial_sum(arrays.starts.begin(), arrays.starts.end(), arrays.starts.begin());
  arrays.columns.resize(arrays.starts.back());
  arrays.weights.resize(arrays.starts.back());
  for_rows([&](std::size_t row, std::span<const Weight> cells) {
    const std::uint64_t start = arrays.starts[row];
    list_cells(cells, {arrays.columns.data() + start, arrays.starts[row + 1] - start},
               arrays.weights.data() + start);
  });
  return Matrix<Weight>(std::move(arrays));
}

template <class T>
Buffer<T> copy_of(const FlatArray<T>& array) {
  return Buffer<T>(array.data(), array.data() + array.size());
}

void check_weights(const Buffer<Count>& weights) {
  (void)checked_items(std::accumulate(weights.begin(), weights.end(), WholeNumber{0}));
}

void check_weights(const Buffer<double>& weights) {
  // The bits of finite positive doubles are in order, and below those of all other doubles.
  constexpr auto infinity = std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity());
  const auto wrong = std::ranges::find_if(
      weights, [](double weight) { return std::bit_cast<std::uint64_t>(weight) >= infinity; });
  if (wrong != weights.end())
    throw Error(fmt::format("matrix must hold finite numbers that are 0 or more, but holds {}", *wrong));
}

template <class Weight>
Pairing<Weight> pairing_of(const Matrix<Weight>& matrix, const std::string& method,
                           const Execution& execution) {
  check_weights(matrix.arrays().weights);
  const auto& spec = pairing_registry<Weight>[find_pairing(method, /*has_features=*/false)];
  return (Pairer(matrix).*spec.from_cells)(execution);
}

template <class Weight>
nb::tuple pair_dense(const DenseArray<Weight>& dense, const std::string& method, Threads threads) {
  const Pairing<Weight> pairing = without_gil({dense.size(), threads}, [&](const Execution& execution) {
    return pairing_of(from_dense(dense, execution), method, execution);
  });
  return paired_rows_and_columns(pairing.column_of_row);
}

template <class Weight>
nb::tuple pair_sparse(const FlatArray<std::uint64_t>& starts, const FlatArray<ClusterId>& columns,
                      const FlatArray<Weight>& weights, std::uint64_t column_count, const std::string& method,
                      Threads threads) {
  (void)checked_clusters(starts.size() - 1);
  const Pairing<Weight> pairing = without_gil({weights.size(), threads}, [&](const Execution& execution) {
    const Matrix<Weight> matrix(
        {checked_clusters(column_count), copy_of(starts), copy_of(columns), copy_of(weights)});
    return pairing_of(matrix, method, execution);
  });
  return paired_rows_and_columns(pairing.column_of_row);
}

}  // namespace

nb::tuple paired_rows_and_columns(std::span<const ClusterId> column_of_row) {
  Buffer<std::int64_t> rows;
  Buffer<std::int64_t> columns;
  rows.reserve(column_of_row.size());
  columns.reserve(column_of_row.size());
  for (ClusterId row = 0; row < column_of_row.size(); ++row) {
    if (column_of_row[row] != no_cluster) {
      rows.push_back(row);
      columns.push_back(column_of_row[row]);
    }
  }
  return nb::make_tuple(to_numpy(std::move(rows)), to_numpy(std::move(columns)));
}

void bind_pairings(nb::module_& module) {
  module.def("pair_dense", pair_dense<double>).def("pair_dense", pair_dense<Count>);
  module.def("pair_sparse", pair_sparse<double>).def("pair_sparse", pair_sparse<Count>);
}

}  // namespace clustcmp::python
