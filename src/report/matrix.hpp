#pragma once

#include "engine/matrix/matrix.hpp"
#include "formats/sheet.hpp"

namespace clustcmp {

/// Each source's mean against the rest, and the matrices if they are small.
[[nodiscard]] std::string matrix_text(const MatrixResult& result, const Wording& wording = {});
[[nodiscard]] std::string matrix_json(const MatrixResult& result);
/// A heat map for each index.
[[nodiscard]] std::string matrix_svg(const MatrixResult& result);
/// A row for each reference and candidate.
void list_matrix(const MatrixResult& result, const TakeBatch& take);

}  // namespace clustcmp
