#pragma once

#include <map>
#include <random>
#include <utility>
#include <vector>

#include "clustcmp/core/table/matrix_builder.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp::testing {

/// Non-empty cells by (row, column): the plain form that tests compare against.
using CellMap = std::map<std::pair<Key, Key>, Count>;

inline Matrix<Count> matrix_of(const CellMap& cells, ClusterId rows, ClusterId columns) {
  MatrixBuilder builder(columns);
  auto cell = cells.begin();
  for (ClusterId row = 0; row < rows; ++row) {
    std::vector<ClusterId> listed;
    std::vector<Count> counts;
    for (; cell != cells.end() && cell->first.first == row; ++cell) {
      listed.push_back(static_cast<ClusterId>(cell->first.second));
      counts.push_back(cell->second);
    }
    builder.append({{}, listed, counts});
  }
  return std::move(builder).finish();
}

/// Here the cells' keys are labels, of any value.
inline LabelledCounts labelled_counts_of(const CellMap& cells) {
  std::map<Key, ClusterId> rows;
  std::map<Key, ClusterId> columns;
  for (const auto& [place, count] : cells) {
    rows[place.first];
    columns[place.second];
  }
  const auto number = [](std::map<Key, ClusterId>& side) {
    Labels labels;
    for (auto& [label, cluster] : side) {
      cluster = labels.size();
      labels.append(label);
    }
    return labels;
  };
  LabelledCounts result{number(rows), number(columns), {}};
  CellMap numbered;
  for (const auto& [place, count] : cells) numbered[{rows[place.first], columns[place.second]}] = count;
  result.counts = matrix_of(numbered, result.reference.size(), result.candidate.size());
  return result;
}

inline Table table_of(const CellMap& cells) { return Table(labelled_counts_of(cells)); }

inline CellMap cells_of(const Matrix<Count>& matrix) {
  CellMap cells;
  for (ClusterId row = 0; row < matrix.rows(); ++row) {
    matrix.row(row).for_each([&](ClusterId column, Count count) { cells[{row, column}] = count; });
  }
  return cells;
}

/// Each cell is non-empty with chance `fill`, with a count from 1 to `largest`.
inline CellMap random_cells(std::mt19937_64& random, ClusterId rows, ClusterId columns, double fill,
                            Count largest) {
  CellMap cells;
  for (ClusterId row = 0; row < rows; ++row) {
    for (ClusterId column = 0; column < columns; ++column) {
      if (std::bernoulli_distribution(fill)(random)) cells[{row, column}] = random() % largest + 1;
    }
  }
  return cells;
}

}  // namespace clustcmp::testing
