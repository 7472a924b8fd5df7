#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace clustcmp::synthetic {

/// Labels are made a tile at a time, which starts at a multiple of its size and stays in the first cache.
inline constexpr std::size_t tile_items = 512;
using Tile = std::array<std::uint32_t, tile_items>;

/// Independent sequences of random words under one seed. Their numbers are part of the format.
enum class Stream : std::uint32_t { reference = 0, candidate = 1, moved = 2 };

inline constexpr unsigned quantile_bits = 13;
inline constexpr std::int32_t quantile_unit = 1 << 29;
/// The normal law's quantiles at 0, 1, ... over 2^quantile_bits, in whole numbers of 1 / quantile_unit.
using Quantiles = std::array<std::int32_t, (1 << quantile_bits) + 1>;

/// A random word per item of tile number `tile`.
void random_words(std::uint64_t seed, Stream stream, std::uint64_t tile, Tile& words);

/// These two turn random words into labels from 1 to `clusters`.
void to_balanced(Tile& words, std::uint32_t clusters);
void to_unbalanced(Tile& words, std::uint32_t clusters, const Quantiles& quantiles);

/// Turns each label into label * factor mod clusters + 1. `factor` is below `clusters`.
void rename(Tile& labels, std::uint32_t factor, std::uint32_t clusters);

}  // namespace clustcmp::synthetic
