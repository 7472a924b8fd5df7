#pragma once

#include <span>
#include <string_view>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/execution.hpp"
#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

/// The places of `texts`, ordered by their bytes.
[[nodiscard]] Buffer<ClusterId> text_order(std::span<const std::string_view> texts,
                                           const Execution& execution);

}  // namespace clustcmp
