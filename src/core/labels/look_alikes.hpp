#pragma once

#include <optional>
#include <string_view>

#include "clustcmp/core/labels/labels.hpp"

namespace clustcmp {

struct LookAlikes {
  ClusterId first = 0;
  ClusterId second = 0;
  std::string_view difference;  // for a note
};

/// Two text labels that a person may have meant to be one, if there are any: they differ in the case of
/// ASCII letters, a final full stop, no-break spaces, full-width characters or the way an accent is stored.
[[nodiscard]] std::optional<LookAlikes> find_look_alikes(const Labels& labels);

}  // namespace clustcmp
