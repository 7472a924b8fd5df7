#pragma once

#include <filesystem>

#include "clustcmp/core/table/table.hpp"

namespace clustcmp::hdf5 {

/// Writes the table's cells as a saved table, under these labels, which ascend.
void write_table(const std::filesystem::path& path, const Table& table, const Labels& reference,
                 const Labels& candidate);

}  // namespace clustcmp::hdf5
