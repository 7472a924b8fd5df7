#pragma once

#include <filesystem>
#include <string>

#include "papers/reproduce/experiment.hpp"

namespace clustcmp {

/// Reads a whole text table that has a header: its column of classes, and its numeric columns as features.
[[nodiscard]] ClassifiedItems read_classified_items(const std::filesystem::path& file,
                                                    const std::string& class_column);

}  // namespace clustcmp
