#pragma once

#include <string>

#include "clustcmp/core/base/wording.hpp"
#include "engine/result.hpp"

namespace clustcmp {

/// A short table for people. Of the default indices it shows a handful; of any other choice, all.
[[nodiscard]] std::string to_text(const Result& result, const Wording& wording = {});

}  // namespace clustcmp
