#pragma once

#include <algorithm>

#include "columns/column.hpp"

// Columns that give another column's values a meaning. Each goes by the description of that one.

namespace clustcmp {

using ChangePieces = std::function<void(ColumnReader& inner, const Box&, const ColumnReader::Visit&)>;
/// Each reader has a copy of `change`.
[[nodiscard]] ColumnPtr changed_column(ColumnPtr inner, LabelType type, ChangePieces change);

/// How to read categories. Numbers stay numbers if they are whole, and text is read by value only if that
/// merges no two names.
[[nodiscard]] LabelType type_of_names(Texts names, LabelType stored);

/// Each code is a place among the categories, or -1 if the item has no label. Categories are names, so 0.5
/// is a label, and 1 and 01 stay apart. They are read at once.
[[nodiscard]] ColumnPtr coded_column(ColumnPtr codes, const Column& categories);

/// A value is missing where the mask, a column of booleans, is set.
[[nodiscard]] ColumnPtr masked_column(ColumnPtr values, ColumnPtr mask);

/// Text that is never trimmed or read as numbers.
[[nodiscard]] ColumnPtr verbatim_column(ColumnPtr values);

/// Calls `visit(place, code)` for each of a piece's codes that has a name, and adds the other places to
/// `nameless`. Throws BadValue for a code beyond the names, unless its place is `missing`.
template <class Code, class Visit>
void for_each_code(std::span<const Code> codes, Texts names, std::span<const std::uint32_t> missing,
                   Visit visit, std::vector<std::uint32_t>& nameless) {
  for (std::uint32_t place = 0; place < codes.size(); ++place) {
    const auto code = static_cast<std::size_t>(Key(codes[place]));
    if (code < names.size() && names[code].data() != nullptr) {
      visit(place, code);
    } else if (code < names.size() || code == SIZE_MAX || std::ranges::binary_search(missing, place)) {
      nameless.push_back(place);
    } else {
      throw BadValue{place, "the code " + std::to_string(codes[place]) +
                                " has no name; a column with a code beyond its categories is damaged"};
    }
  }
}

}  // namespace clustcmp
