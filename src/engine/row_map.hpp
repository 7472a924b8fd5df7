#pragma once

#include <algorithm>
#include <memory>

#include "clustcmp/core/base/buffer.hpp"

namespace clustcmp {

/// For each row of one source, the row of the same item in another, or no_row. Null stands for the same rows.
using RowMap = std::shared_ptr<const Buffer<std::uint32_t>>;
inline constexpr std::uint32_t no_row = UINT32_MAX;

/// The map that takes `first` and then `second`.
[[nodiscard]] inline RowMap chained(const RowMap& first, const RowMap& second) {
  if (!first || !second) return first ? first : second;
  Buffer<std::uint32_t> rows(first->size());
  std::ranges::transform(*first, rows.begin(),
                         [&](std::uint32_t row) { return row == no_row ? no_row : (*second)[row]; });
  return std::make_shared<const Buffer<std::uint32_t>>(std::move(rows));
}

/// The map back from the `size` rows that `rows` leads to.
[[nodiscard]] inline RowMap inverted(const RowMap& rows, std::uint64_t size) {
  if (!rows) return nullptr;
  Buffer<std::uint32_t> back(size, no_row);
  for (std::uint32_t row = 0; row < rows->size(); ++row) {
    if ((*rows)[row] != no_row) back[(*rows)[row]] = row;
  }
  return std::make_shared<const Buffer<std::uint32_t>>(std::move(back));
}

}  // namespace clustcmp
