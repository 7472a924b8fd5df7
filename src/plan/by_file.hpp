#pragma once

#include "plan/survey.hpp"

namespace clustcmp {

/// Pairs the two sides' files in their order. Throws Error unless they are alike in number and, if the items
/// go `by_position`, in shape.
[[nodiscard]] PlannedFiles pair_files(const std::array<ColumnPtr, 2>& sides,
                                      const std::array<std::span<const std::filesystem::path>, 2>& files,
                                      bool by_position, const Wording& wording);

}  // namespace clustcmp
