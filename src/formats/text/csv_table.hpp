#pragma once

#include <filesystem>

#include "clustcmp/core/table/table.hpp"
#include "formats/sheet.hpp"

namespace clustcmp {

/// Format::save_table for text.
void save_csv_table(const std::filesystem::path& path, const Table& table, const Labels& reference,
                    const Labels& candidate);

void write_csv_sheet(const std::filesystem::path& path, const Sheet& sheet);

}  // namespace clustcmp
