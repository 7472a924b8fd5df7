#pragma once

#include <filesystem>

#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// Throws UsageError unless `path` ends in .csv, .h5 or .hdf5.
void check_table_name(const std::filesystem::path& path);

/// Writes the non-empty cells as `reference`, `candidate` and `count`, so that read_table gives the same
/// table again. Singleton clusters, which share a label, get fresh ones.
void save_table(const Table& table, const std::filesystem::path& path);

}  // namespace clustcmp
