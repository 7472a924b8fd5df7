#pragma once

#include <optional>
#include <utility>

#include "clustcmp/core/labels.hpp"

namespace clustcmp {

/// Two text labels that differ only in the case of ASCII letters, if there are any.
[[nodiscard]] std::optional<std::pair<ClusterId, ClusterId>> find_case_twins(const Labels& labels);

}  // namespace clustcmp
