#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "clustcmp/core/base/error.hpp"
#include "io/hdf5/handle.hpp"

// What marks a saved table, as docs/arrays.md describes it.

namespace clustcmp {

inline constexpr std::array<std::string_view, 3> saved_columns{"reference", "candidate", "count"};

inline constexpr std::uint64_t saved_version = 1;
inline constexpr const char* saved_version_attribute = "clustcmp_table_version";
/// On a side whose labels are text, even if they look like numbers.
inline constexpr const char* saved_text_attribute = "clustcmp_text_labels";

inline void check_saved_version(hid_t file, const std::filesystem::path& path) {
  if (hdf5::integer_attribute(file, saved_version_attribute) > saved_version) {
    throw Error(path.string() +
                " is a table that a later version of clustcmp saved; update clustcmp to read it");
  }
}

[[nodiscard]] inline bool is_saved_text(hid_t dataset) {
  return hdf5::integer_attribute(dataset, saved_text_attribute) == 1;
}

}  // namespace clustcmp
