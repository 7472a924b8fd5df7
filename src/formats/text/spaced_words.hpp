#pragma once

#include "clustcmp/core/base/execution.hpp"
#include "formats/text/dialect.hpp"
#include "formats/text/text_file.hpp"

namespace clustcmp {

/// Splits all lines at spaces, into as many fields as `first_line` has, and looks at each column.
[[nodiscard]] std::vector<WordColumn> spaced_words(const TextFiles& files,
                                                   const std::vector<std::string>& first_line,
                                                   const Execution& execution);

}  // namespace clustcmp
