#pragma once

#include "clustcmp/core/base/execution.hpp"
#include "columns/text_reader.hpp"

// Passes over a column on all threads.

namespace clustcmp {

/// Takes a range of at most the column's grain, and returns false to spare all later ranges.
using RangeWork = std::function<bool(Range)>;

/// Cuts `items` into ranges, and gives each to the work that `make_work` made for its thread. Every range
/// before one that returned false is done.
void scan(const Column& column, Range items, const Execution& execution,
          const std::function<RangeWork()>& make_work);

/// Visits the texts of `items`, in no order.
void scan_texts(const Column& column, Range items, const Execution& execution,
                const TextReader::Visit& visit);

/// The first item whose text passes `test`.
[[nodiscard]] std::optional<std::uint64_t> find_text(
    const Column& column, const Execution& execution,
    const std::function<bool(std::uint64_t item, std::string_view text)>& test);

/// The first of `items` in which two columns differ.
[[nodiscard]] std::optional<std::uint64_t> find_difference(const Column& left, const Column& right,
                                                           Range items, const Execution& execution);

}  // namespace clustcmp
