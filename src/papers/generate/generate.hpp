#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "clustcmp/core/base/execution.hpp"
#include "papers/generate/synthetic.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

inline constexpr std::uint64_t max_generated_items = 1'000'000'000'000'000;
inline constexpr std::uint64_t max_generated_shards = 1'000'000;

struct Generation {
  Recipe recipe;
  std::uint64_t items = 0;
  std::optional<std::uint64_t> shards;  // at most `items`; without it, all ranks write one file
};

/// Collective. Writes an HDF5 file, or a directory of them, which appears at `path` only when whole. It
/// replaces a directory only if that holds nothing but generated files. A failure throws AgreedError.
void generate(const std::filesystem::path& path, const Generation& generation, const Ranks& ranks,
              const Execution& execution);

}  // namespace clustcmp
