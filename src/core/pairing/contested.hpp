#pragma once

#include <optional>

#include "core/pairing/cells.hpp"

namespace clustcmp {

/// A row whose earliest cell is alone in its column gets that cell in the stable, the greedy and a heaviest
/// pairing. In large sparse tables that settles most rows, and what is left fits the processor's cache.
/// A leaf is a row or column with one cell. Of the leaves of one cluster only the earliest can be paired, so
/// later ones of a single item are left out.
template <class Weight>
struct ContestedPart {
  Buffer<ClusterId> column_of_row;  // of the whole matrix, for the settled rows
  Total<Weight> weight = 0;         // of their cells
  Matrix<Weight> matrix;            // the other rows, and the columns of their kept cells, in the same order
  Buffer<ClusterId> rows;           // where each of these is in the whole matrix
  Buffer<ClusterId> columns;        // likewise

  /// The pairing of the whole matrix, given that of the part.
  [[nodiscard]] Pairing<Weight> joined_with(const Pairing<Weight>& part) const;
};

/// Returns nothing where too few rows could be settled to pay for the copy.
template <class Weight>
[[nodiscard]] std::optional<ContestedPart<Weight>> contested_part(const Matrix<Weight>& matrix);

}  // namespace clustcmp
