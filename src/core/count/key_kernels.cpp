#include "core/count/key_kernels.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>

#include "core/base/vector_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/count/key_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These loops are plain enough for the compiler to vectorise for each target.
HWY_BEFORE_NAMESPACE();
namespace clustcmp::HWY_NAMESPACE {

template <class Stored>
KeyRange range_of(std::span<const Stored> keys) {
  Stored low = keys[0];
  Stored high = keys[0];
  for (const Stored key : keys) {
    low = key < low ? key : low;
    high = key > high ? key : high;
  }
  return {low, high};
}

template <class Stored>
bool locate_in_range(std::span<const Stored> keys, KeyRange range, ClusterId* __restrict places) {
  // Distances wrap in the keys' own width, so only the part of the range that they can reach is used.
  using Word = std::make_unsigned_t<Stored>;
  const Key first = std::max<Key>(range.low, std::numeric_limits<Stored>::min());
  const Key last = std::min<Key>(range.high, std::numeric_limits<Stored>::max());
  if (first > last) {
    std::fill_n(places, keys.size(), no_cluster);
    return false;
  }
  const Word longest = static_cast<Word>(last) - static_cast<Word>(first);
  const auto skipped = static_cast<ClusterId>(first - range.low);
  ClusterId seen = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Word distance = static_cast<Word>(keys[i]) - static_cast<Word>(first);
    const ClusterId outside = distance > longest ? no_cluster : 0;
    places[i] = (static_cast<ClusterId>(distance) + skipped) | outside;
    seen |= places[i];
  }
  return seen != no_cluster;
}

/// The changes are marked a word at a time, so that the end of a run is no mispredicted branch.
template <class Reference, class Candidate>
std::size_t runs_of(Reference reference, Candidate candidate, Key* __restrict references,
                    Key* __restrict candidates, Count* __restrict lengths) {
  constexpr std::size_t word_bits = 64;
  std::size_t count = 0;
  std::size_t begin = 0;
  const auto end_run = [&](std::size_t end) HWY_ATTR {
    references[count] = reference[begin];
    candidates[count] = candidate[begin];
    lengths[count++] = end - begin;
    begin = end;
  };
  for (std::size_t first = 1; first < reference.size(); first += word_bits) {
    const std::size_t bits = std::min(word_bits, reference.size() - first);
    std::uint64_t changes = 0;
    for (std::size_t bit = 0; bit < bits; ++bit) {
      const std::size_t i = first + bit;
      const Key difference = Key{reference[i] ^ reference[i - 1]} | (candidate[i] ^ candidate[i - 1]);
      changes |= std::uint64_t{difference != 0} << bit;
    }
    for (; changes != 0; changes &= changes - 1) end_run(first + std::countr_zero(changes));
  }
  end_run(reference.size());
  return count;
}

std::size_t find_runs(const Block& block, Key* references, Key* candidates, Count* lengths) {
  const auto find = [&](auto reference, auto candidate)
                        HWY_ATTR { return runs_of(reference, candidate, references, candidates, lengths); };
  return std::visit(find, block.reference, block.candidate);
}

void number_cells(const ClusterId* rows, const ClusterId* columns, std::size_t count, ClusterId width,
                  std::uint32_t* __restrict cells) {
  for (std::size_t i = 0; i < count; ++i) cells[i] = rows[i] * width + columns[i];
}

}  // namespace clustcmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clustcmp {

KeyRange range_of(const Keys& keys) {
  return std::visit(
      []<class Stored>(std::span<const Stored> span) { return CLUSTCMP_BEST(range_of<Stored>)(span); }, keys);
}

bool locate_in_range(const Keys& keys, KeyRange range, ClusterId* places) {
  return std::visit(
      [&]<class Stored>(std::span<const Stored> span) {
        return CLUSTCMP_BEST(locate_in_range<Stored>)(span, range, places);
      },
      keys);
}

std::size_t find_runs(const Block& block, Key* references, Key* candidates, Count* lengths) {
  return CLUSTCMP_BEST(find_runs)(block, references, candidates, lengths);
}

void number_cells(const ClusterId* rows, const ClusterId* columns, std::size_t count, ClusterId width,
                  std::uint32_t* cells) {
  CLUSTCMP_BEST(number_cells)(rows, columns, count, width, cells);
}

}  // namespace clustcmp
#endif
