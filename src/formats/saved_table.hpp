#pragma once

#include <array>
#include <filesystem>

#include "clustcmp/core/table/table.hpp"
#include "formats/store.hpp"

namespace clustcmp {

inline constexpr std::array<std::string_view, 3> saved_columns{"reference", "candidate", "count"};

/// True for those three alone, beside any other index.
[[nodiscard]] bool are_saved_columns(std::span<const Field> fields);

/// Throws UsageError unless some format saves tables under the extension of `path`.
void check_table_name(const std::filesystem::path& path);

/// Writes the non-empty cells as `reference`, `candidate` and `count`, so that read_table gives the same
/// table again. Singleton clusters, which share a label, get fresh ones.
void save_table(const Table& table, const std::filesystem::path& path);

}  // namespace clustcmp
