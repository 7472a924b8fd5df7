#pragma once

#include <deque>
#include <string>
#include <vector>

#include "clustcmp/core/base/execution.hpp"
#include "io/text/text_file.hpp"

namespace clustcmp {

/// Ids with a few repeats are still ids, so that they are refused rather than read into the labels.
[[nodiscard]] constexpr bool are_nearly_all(std::uint64_t distinct, std::uint64_t values) {
  return distinct >= values - values / 16;
}

/// True if splitting all lines at spaces, into as many fields as `first_line` has, leaves a column of ids and
/// another that is not one constant word.
[[nodiscard]] bool spaces_leave_ids(const std::deque<TextFile>& files,
                                    const std::vector<std::string>& first_line, const Execution& execution);

}  // namespace clustcmp
