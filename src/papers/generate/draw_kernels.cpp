#include "papers/generate/draw_kernels.hpp"

#include <bit>

#include "core/base/vector_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "papers/generate/draw_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clustcmp::synthetic::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint32_t> tag;
using Words = hn::Vec<decltype(tag)>;

/// The upper halves of the 64-bit products.
HWY_INLINE Words high_product(Words left, Words right) {
#if HWY_TARGET == HWY_SCALAR
  return Set(tag, static_cast<std::uint32_t>(GetLane(MulEven(left, right)) >> 32));
#else
  const auto upper = [](auto pairs) HWY_ATTR {
    return BitCast(tag, hn::ShiftRight<32>(BitCast(hn::RepartitionToWide<decltype(tag)>(), pairs)));
  };
  return OddEven(BitCast(tag, MulEven(upper(left), upper(right))), upper(MulEven(left, right)));
#endif
}

HWY_INLINE Words to_label(Words place, std::uint32_t clusters) {
  return Add(high_product(place, Set(tag, clusters)), Set(tag, 1));
}

using Four = std::array<std::uint32_t, 4>;

/// Threefry-4x32 with 12 rounds (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", 2011).
HWY_INLINE Four threefry(Four words, const Four& key) {
  constexpr unsigned rounds = 12;
  constexpr int rotations[8][2] = {{10, 26}, {11, 21}, {13, 27}, {23, 5},
                                   {6, 20},  {17, 11}, {25, 10}, {18, 20}};
  constexpr std::uint32_t key_parity = 0x1BD11BDA;
  const std::array keys{key[0], key[1], key[2], key[3], key_parity ^ key[0] ^ key[1] ^ key[2] ^ key[3]};
  const auto add_key = [&](unsigned turn) HWY_ATTR {
    for (unsigned word = 0; word < 4; ++word) words[word] += keys[(turn + word) % keys.size()];
    words[3] += turn;
  };
  const auto mix = [](std::uint32_t& sum, std::uint32_t& rotated, int bits) HWY_ATTR {
    sum += rotated;
    rotated = std::rotl(rotated, bits) ^ sum;
  };
  add_key(0);
#pragma GCC unroll 12
  for (unsigned round = 0; round < rounds; ++round) {
    mix(words[0], words[round % 2 == 0 ? 1 : 3], rotations[round % 8][0]);
    mix(words[2], words[round % 2 == 0 ? 3 : 1], rotations[round % 8][1]);
    if (round % 4 == 3) add_key(round / 4 + 1);
  }
  return words;
}

// The compiler vectorises the scalar code over the counters.
HWY_FLATTEN void random_words(std::uint64_t seed, Stream stream, std::uint64_t tile, Tile& words) {
  constexpr std::uint32_t counters = tile_items / 4;
  const Four key{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32),
                 static_cast<std::uint32_t>(stream), 0};
  // A tile's counters share their upper half, as `counters` is a power of two.
  const auto low = static_cast<std::uint32_t>(tile * counters);
  const auto high = static_cast<std::uint32_t>(tile * counters >> 32);
  std::uint32_t* four = words.data();
  for (std::uint32_t i = 0; i < counters; ++i, four += 4) {
    const Four random = threefry({low + i, high, 0, 0}, key);
    for (int word = 0; word < 4; ++word) four[word] = random[word];
  }
}

void to_balanced(Tile& words, std::uint32_t clusters) {
  for (std::size_t i = 0; i < tile_items; i += Lanes(tag)) {
    StoreU(to_label(LoadU(tag, &words[i]), clusters), tag, &words[i]);
  }
}

void to_unbalanced(Tile& words, std::uint32_t clusters, const Quantiles& quantiles) {
  // The labels span two deviations on either side of the mean.
  constexpr std::int32_t edge = 2 * quantile_unit;
  constexpr hn::RebindToSigned<decltype(tag)> signs;
  // One plain load of both ends of a step is faster than two vector gathers.
  std::array<std::int32_t, 2 * tile_items> ends;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < tile_items; ++i) {
    hwy::CopyBytes<2 * sizeof(std::int32_t)>(&quantiles[words[i] >> (32 - quantile_bits)], &ends[2 * i]);
  }
  for (std::size_t i = 0; i < tile_items; i += Lanes(tag)) {
    const Words word = LoadU(tag, &words[i]);
    auto low = Zero(signs);
    auto high = low;
    LoadInterleaved2(signs, &ends[2 * i], low, high);
    const Words rise = high_product(hn::ShiftLeft<quantile_bits>(word), BitCast(tag, Sub(high, low)));
    const auto normal = Clamp(Add(low, BitCast(signs, rise)), Set(signs, -edge), Set(signs, edge - 1));
    StoreU(to_label(hn::ShiftLeft<1>(BitCast(tag, Add(normal, Set(signs, edge)))), clusters), tag, &words[i]);
  }
}

void rename(Tile& labels, std::uint32_t factor, std::uint32_t clusters) {
  // Shoup's modular product: the estimated quotient is right or one short.
  const Words scaled = Set(tag, static_cast<std::uint32_t>((std::uint64_t{factor} << 32) / clusters));
  for (std::size_t i = 0; i < tile_items; i += Lanes(tag)) {
    const Words label = LoadU(tag, &labels[i]);
    const Words rest =
        Sub(Mul(label, Set(tag, factor)), Mul(high_product(label, scaled), Set(tag, clusters)));
    StoreU(Add(Min(rest, Sub(rest, Set(tag, clusters))), Set(tag, 1)), tag, &labels[i]);
  }
}

}  // namespace clustcmp::synthetic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clustcmp::synthetic {

void random_words(std::uint64_t seed, Stream stream, std::uint64_t tile, Tile& words) {
  CLUSTCMP_BEST(random_words)(seed, stream, tile, words);
}

void to_balanced(Tile& words, std::uint32_t clusters) { CLUSTCMP_BEST(to_balanced)(words, clusters); }

void to_unbalanced(Tile& words, std::uint32_t clusters, const Quantiles& quantiles) {
  CLUSTCMP_BEST(to_unbalanced)(words, clusters, quantiles);
}

void rename(Tile& labels, std::uint32_t factor, std::uint32_t clusters) {
  CLUSTCMP_BEST(rename)(labels, factor, clusters);
}

}  // namespace clustcmp::synthetic
#endif
