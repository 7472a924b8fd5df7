#include "core/pairing/contested.hpp"

#include <bit>

namespace clustcmp {
namespace {

/// A bit per column.
class ColumnSet {
 public:
  explicit ColumnSet(ClusterId columns) : words_(columns / 64 + 1, 0) {}

  [[nodiscard]] bool has(ClusterId column) const { return (words_[column / 64] >> column % 64 & 1) != 0; }
  void add_if(bool condition, ClusterId column) {
    words_[column / 64] |= static_cast<std::uint64_t>(condition) << column % 64;
  }

  [[nodiscard]] std::size_t size() const {
    std::size_t size = 0;
    for (const std::uint64_t word : words_) size += std::popcount(word);
    return size;
  }

  /// Replaces each of `members` by its place in the set, and returns the set in ascending order.
  [[nodiscard]] Buffer<ClusterId> renumber(Buffer<ClusterId>& members) const {
    Buffer<ClusterId> ascending;
    ascending.reserve(size());
    Buffer<ClusterId> before(words_.size());
    for (std::size_t word = 0; word < words_.size(); ++word) {
      before[word] = static_cast<ClusterId>(ascending.size());
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        ascending.push_back(static_cast<ClusterId>(word * 64 + std::countr_zero(bits)));
      }
    }
    for (ClusterId& column : members) {
      column =
          before[column / 64] + std::popcount(words_[column / 64] & ((std::uint64_t{1} << column % 64) - 1));
    }
    return ascending;
  }

 private:
  Buffer<std::uint64_t> words_;
};

/// The columns with more than one cell.
template <class Weight>
ColumnSet shared_columns(const MatrixArrays<Weight>& arrays) {
  ColumnSet seen(arrays.column_count);
  ColumnSet shared(arrays.column_count);
  const auto see_if = [&](bool condition, ClusterId column) {
    shared.add_if(condition && seen.has(column), column);
    seen.add_if(condition, column);
  };
  for (const ClusterId column : arrays.columns) see_if(true, column);
  for (std::size_t start = 0; start < arrays.narrow.size(); start += arrays.column_count) {
    for (ClusterId column = 0; column < arrays.column_count; ++column) {
      see_if(arrays.narrow[start + column] != 0, column);
    }
  }
  return shared;
}

/// No cell is lighter, so such a cell comes after all those before it in its row and its column.
template <class Weight>
bool is_one_item(Weight weight) {
  return std::is_integral_v<Weight> && weight == 1;
}

template <class Weight>
void copy_contested_rows(const Matrix<Weight>& matrix, const ColumnSet& shared, std::size_t stored,
                         ContestedPart<Weight>& part) {
  MatrixArrays<Weight> arrays;
  arrays.starts.reserve(part.rows.size() + 1);
  arrays.columns.reserve(stored);
  arrays.weights.reserve(stored);
  ColumnSet used(matrix.columns());
  for (const ClusterId row : part.rows) {
    bool has_leaf = false;
    matrix.row(row).for_each([&](ClusterId column, Weight weight) {
      if (!shared.has(column) && std::exchange(has_leaf, true) && is_one_item(weight)) return;
      arrays.columns.push_back(column);
      arrays.weights.push_back(weight);
      used.add_if(true, column);
    });
    arrays.starts.push_back(arrays.columns.size());
  }
  part.columns = used.renumber(arrays.columns);
  arrays.column_count = static_cast<ClusterId>(part.columns.size());
  part.matrix = Matrix<Weight>(std::move(arrays));
}

}  // namespace

template <class Weight>
Pairing<Weight> ContestedPart<Weight>::joined_with(const Pairing<Weight>& part) const {
  Buffer<ClusterId> joined = column_of_row;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const ClusterId column = part.column_of_row[row];
    joined[rows[row]] = column == no_cluster ? no_cluster : columns[column];
  }
  return make_pairing<Weight>(std::move(joined), weight + part.weight);
}

template <class Weight>
std::optional<ContestedPart<Weight>> contested_part(const Matrix<Weight>& matrix) {
  const MatrixArrays<Weight>& arrays = matrix.arrays();
  constexpr std::size_t most_cells_per_column = 8;
  constexpr ClusterId rows_per_lone_column = 3;  // at most
  const std::size_t stored = arrays.columns.size() + arrays.narrow.size();
  if (matrix.rows() < cached_clusters || stored > most_cells_per_column * matrix.columns())
    return std::nullopt;
  const ColumnSet shared = shared_columns(arrays);
  if (matrix.columns() - shared.size() < matrix.rows() / rows_per_lone_column) return std::nullopt;

  ContestedPart<Weight> part;
  part.column_of_row.resize(matrix.rows());
  part.rows.resize(matrix.rows());
  std::size_t contested_rows = 0;
  std::size_t contested_cells = 0;
  Total<Weight> weight = 0;
  ColumnSet has_leaf(matrix.columns());
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    const RowView<Weight> cells = matrix.row(row);
    const Choice<Weight> best = first_choice(cells);
    const bool contested = best.column == no_cluster || shared.has(best.column);
    const bool is_leaf = best.column != no_cluster && stored_cells(cells) == 1;
    const bool is_spare = is_leaf && is_one_item(best.weight) && has_leaf.has(best.column);
    if (is_leaf && contested) has_leaf.add_if(true, best.column);
    part.column_of_row[row] = is_spare ? no_cluster : best.column;
    if (is_spare) continue;
    part.rows[contested_rows] = row;
    contested_rows += contested;
    contested_cells += contested * stored_cells(cells);
    weight += !contested * best.weight;
  }
  part.rows.resize(contested_rows);
  part.weight = weight;
  copy_contested_rows(matrix, shared, contested_cells, part);
  return part;
}

template struct ContestedPart<Count>;
template struct ContestedPart<double>;
template std::optional<ContestedPart<Count>> contested_part(const Matrix<Count>&);
template std::optional<ContestedPart<double>> contested_part(const Matrix<double>&);

}  // namespace clustcmp
