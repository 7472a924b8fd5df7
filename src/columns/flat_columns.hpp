#pragma once

#include "columns/column.hpp"

// Flat columns that no file holds.

namespace clustcmp {

/// The numbers from `first` on.
[[nodiscard]] ColumnPtr line_numbers(std::string description, std::uint64_t size, Key first, Key step = 1);

/// The number of the file that each item is in, from 0.
[[nodiscard]] ColumnPtr file_numbers(const std::vector<Shape>& files);

/// The same text for every item, or no label for any.
[[nodiscard]] ColumnPtr constant_column(std::string description, std::uint64_t size,
                                        std::optional<std::string> text);

/// Columns of one size as one of text, in which two items are equal if they are in all. Where `by_value`
/// is set for a column, 3.0 equals 3 in it.
[[nodiscard]] ColumnPtr combined_column(std::vector<ColumnPtr> parts, const std::vector<bool>& by_value);

}  // namespace clustcmp
