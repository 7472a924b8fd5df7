#pragma once

#include "clustcmp/core/table/table.hpp"
#include "formats/sheet.hpp"

namespace clustcmp {

void write_parquet_sheet(const std::filesystem::path& path, const Sheet& sheet);

/// The file says that its text is to be read back as it stands.
void save_parquet_table(const std::filesystem::path& path, const Table& table, const Labels& reference,
                        const Labels& candidate);

}  // namespace clustcmp
