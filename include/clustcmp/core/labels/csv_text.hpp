#pragma once

#include <string>
#include <string_view>

#include "clustcmp/core/labels/labels.hpp"

namespace clustcmp {

/// Appends `text` as a CSV field, in quotes if a reader could otherwise split, trim or skip it. Text that
/// a spreadsheet would take for a formula gets a leading ', as does any text if `always_mark` is set.
void append_csv_text(std::string& line, std::string_view text, bool always_mark = false);

/// Appends a cluster's label as a CSV field. Numbers stand as they are.
void append_csv_label(std::string& line, const Labels& labels, ClusterId cluster);

/// Undoes the leading ' of a field whose double quotes are already gone.
[[nodiscard]] constexpr std::string_view without_text_mark(std::string_view field) {
  return field.starts_with('\'') ? field.substr(1) : field;
}

}  // namespace clustcmp
