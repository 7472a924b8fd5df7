#include "papers/generate/synthetic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "papers/generate/draw_kernels.hpp"

namespace clustcmp {
namespace {

using namespace synthetic;

/// Newton's method from a close guess.
double normal_quantile(double chance, double guess) {
  constexpr int steps = 5;
  for (int step = 0; step < steps; ++step) {
    const double density = std::exp(-guess * guess / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    guess -= (std::erfc(-guess / std::numbers::sqrt2) / 2 - chance) / density;
  }
  return guess;
}

// No entry lies within 1e-4 of a half before it is rounded, so every maths library gives the same table.
Quantiles make_quantiles() {
  constexpr std::size_t last = std::size_t{1} << quantile_bits;
  Quantiles quantiles{};
  double quantile = 0;
  for (std::size_t i = last / 2; i-- > 0;) {
    // The infinite ends are clipped to the same label as their neighbours.
    if (i > 0) quantile = normal_quantile(static_cast<double>(i) / last, quantile);
    quantiles[i] = static_cast<std::int32_t>(std::lround(quantile * quantile_unit));
    quantiles[last - i] = -quantiles[i];
  }
  return quantiles;
}

void draw_tile(const RandomClustering& clustering, std::uint64_t seed, Stream stream, std::uint64_t tile,
               Tile& labels) {
  if (clustering.clusters == 1) return labels.fill(1);
  random_words(seed, stream, tile, labels);
  if (clustering.kind == Kind::unbalanced) {
    static const Quantiles quantiles = make_quantiles();
    to_unbalanced(labels, clustering.clusters, quantiles);
  } else {
    to_balanced(labels, clustering.clusters);
  }
}

/// A factor that permutes the labels. Near the golden section, 0.618, it sends neighbours far apart.
std::uint32_t renaming_factor(ClusterId clusters) {
  auto factor = static_cast<std::uint32_t>(std::uint64_t{clusters} * 618 / 1000);
  while (std::gcd(factor, clusters) != 1) ++factor;
  return factor;
}

void copy_tile(const Recipe& recipe, std::uint32_t factor, std::uint64_t tile, Tile& labels) {
  draw_tile(recipe.reference, recipe.seed, Stream::reference, tile, labels);
  rename(labels, factor, recipe.reference.clusters);
  const auto moving_words = static_cast<std::uint64_t>(std::ldexp(recipe.noise, 32));
  if (moving_words == 0) return;
  const auto last_moving_word = static_cast<std::uint32_t>(moving_words - 1);
  Tile words;
  Tile moved;
  random_words(recipe.seed, Stream::moved, tile, words);
  draw_tile({Kind::balanced, recipe.reference.clusters}, recipe.seed, Stream::candidate, tile, moved);
  for (std::size_t i = 0; i < tile_items; ++i) {
    // A branch would be mispredicted.
    const std::uint32_t mask = words[i] <= last_moving_word ? UINT32_MAX : 0;
    labels[i] ^= (labels[i] ^ moved[i]) & mask;
  }
}

}  // namespace

void draw_labels(const Recipe& recipe, DrawnSide side, std::uint64_t first, std::span<std::int32_t> labels) {
  const std::uint32_t factor = renaming_factor(recipe.reference.clusters);
  Tile tile;
  for (std::size_t done = 0; done < labels.size();) {
    const std::uint64_t number = (first + done) / tile_items;
    if (side == DrawnSide::reference) {
      draw_tile(recipe.reference, recipe.seed, Stream::reference, number, tile);
    } else if (recipe.candidate.kind == Kind::copy) {
      copy_tile(recipe, factor, number, tile);
    } else {
      draw_tile(recipe.candidate, recipe.seed, Stream::candidate, number, tile);
    }
    const std::size_t skipped = (first + done) % tile_items;
    const std::size_t taken = std::min(tile_items - skipped, labels.size() - done);
    std::copy_n(tile.begin() + skipped, taken, labels.begin() + done);
    done += taken;
  }
}

void SyntheticSource::drain(const Sink& sink) {
  constexpr std::uint64_t block_items = 1 << 15;
  std::vector<std::int32_t> reference;
  std::vector<std::int32_t> candidate;
  for (std::uint64_t begin = 0; (begin = taken_.fetch_add(block_items)) < count_;) {
    reference.resize(std::min(block_items, count_ - begin));
    candidate.resize(reference.size());
    draw_labels(recipe_, DrawnSide::reference, first_ + begin, reference);
    draw_labels(recipe_, DrawnSide::candidate, first_ + begin, candidate);
    sink({reference, candidate});
  }
}

}  // namespace clustcmp
