#pragma once

#include "clustcmp/core/base/execution.hpp"
#include "columns/text_reader.hpp"
#include "ranks/ranks.hpp"

// Passes over a column on all threads.

namespace clustcmp {

/// A rank's share of a flat column.
[[nodiscard]] Range share_of(const Column& column, const Ranks& ranks);

/// Takes a range of at most the column's grain, and returns false to spare all later ranges.
using RangeWork = std::function<bool(Range)>;

/// Cuts `items` into ranges, and gives each to the work that `make_work` made for its thread. Every range
/// before one that returned false is done.
void scan(const Column& column, Range items, const Execution& execution,
          const std::function<RangeWork()>& make_work);

/// Visits the texts of `items`, in no order.
void scan_texts(const Column& column, Range items, const Execution& execution,
                const TextReader::Visit& visit);

/// The first of `items` whose text passes `test`.
[[nodiscard]] std::optional<std::uint64_t> find_text(
    const Column& column, Range items, const Execution& execution,
    const std::function<bool(std::uint64_t item, std::string_view text)>& test);

/// Collective. The first item in which two columns of one size differ.
[[nodiscard]] std::optional<std::uint64_t> find_difference(const Column& left, const Column& right,
                                                           const Crew& crew);

}  // namespace clustcmp
