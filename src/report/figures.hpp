#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "clustcmp/core/base/types.hpp"

// Numbers as people read and type them.
namespace clustcmp {

/// 1,234,567
[[nodiscard]] std::string with_commas(Count count);

/// At most four characters: 1.2M
[[nodiscard]] std::string short_count(double count);

/// Reads 1500 or 1.5k, where k, M and G are powers of 1,000. Nothing unless that is a whole number of 64
/// bits.
[[nodiscard]] std::optional<Count> parse_short_count(std::string digits);

/// "1 cluster", "1,200 clusters"
[[nodiscard]] std::string counted(Count count, std::string_view noun);

/// Six decimals, or an exponent for a very small or very large value; "undefined" for none.
[[nodiscard]] std::string index_figure(std::optional<double> value);

/// An index's name, with its unit if it has one.
[[nodiscard]] std::string index_title(std::string_view name, bool in_bits);

/// A text about an index, with its unit if it has one.
[[nodiscard]] std::string with_unit(std::string_view text, std::string_view index, bool in_bits);

/// A share from 0 to 1, with two decimals. Only all or nothing is shown as 100% or 0%.
[[nodiscard]] std::string percent(double share);

}  // namespace clustcmp
