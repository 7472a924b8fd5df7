#pragma once

#include <functional>

#include "formats/text/cells.hpp"
#include "formats/text/head.hpp"

namespace clustcmp {

/// Ids with a few repeats are still ids, so that they are refused rather than read into the labels.
[[nodiscard]] constexpr bool are_nearly_all(std::uint64_t distinct, std::uint64_t values) {
  constexpr std::uint64_t values_per_repeat = 16;
  return distinct >= values - values / values_per_repeat;
}

/// What one of the words of every line is like, over all files.
struct WordColumn {
  bool varies = false;
  bool holds_ids = false;
};

/// Takes the fields of the first line. It is asked only if the head leaves it open whether spaces separate.
using FindWords = std::function<std::vector<WordColumn>(const std::vector<std::string>&)>;

/// The separator and the number of columns that most of the first lines agree on. `names` are the headers or
/// column numbers that the user asked for. Throws UnclearLine if spaces may or may not separate.
[[nodiscard]] Dialect find_dialect(const Head& head, std::span<const std::string> names,
                                   const FindWords& words);

}  // namespace clustcmp
