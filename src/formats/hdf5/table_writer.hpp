#pragma once

#include <filesystem>

#include "clustcmp/core/table/table.hpp"

namespace clustcmp::hdf5 {

// What marks a saved table, as docs/arrays.md describes it.
inline constexpr std::uint64_t saved_version = 1;
inline constexpr const char* saved_version_attribute = "clustcmp_table_version";
/// On a side whose labels are text, even if they look like numbers.
inline constexpr const char* saved_text_attribute = "clustcmp_text_labels";

/// Format::save_table for HDF5.
void write_table(const std::filesystem::path& path, const Table& table, const Labels& reference,
                 const Labels& candidate);

}  // namespace clustcmp::hdf5
