#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/execution.hpp"
#include "clustcmp/core/base/range.hpp"

namespace clustcmp {
namespace radix {

inline constexpr std::size_t insertion_limit = 24;
inline constexpr int max_digit_bits = 11;
inline constexpr std::size_t parallel_limit = 1 << 16;

/// The leading bits in which some keys differ.
struct Digit {
  std::uint64_t low = UINT64_MAX;
  std::uint64_t high = 0;
  int shift = 0;

  void cover(std::uint64_t key) {
    low = std::min(low, key);
    high = std::max(high, key);
  }
  void fit(int bits) { shift = std::max(0, static_cast<int>(std::bit_width(high - low)) - bits); }
  [[nodiscard]] std::size_t of(std::uint64_t key) const { return (key - low) >> shift; }
  [[nodiscard]] std::size_t values() const { return of(high) + 1; }
};

/// Inserts `from`, which may be `to` itself, into `to`.
template <class T, class KeyOf>
void insertion_sort(const T* from, T* to, std::size_t count, KeyOf key_of) {
  for (std::size_t next = 0; next < count; ++next) {
    const T value = from[next];
    std::size_t place = next;
    for (; place > 0 && key_of(value) < key_of(to[place - 1]); --place) to[place] = to[place - 1];
    to[place] = value;
  }
}

/// Sorts `values` into `result`, which is either `values` or `spare`.
template <class T, class KeyOf>
void sort_serial(T* values, T* spare, T* result, std::size_t count, KeyOf key_of) {
  if (count <= insertion_limit) return insertion_sort(values, result, count, key_of);
  Digit digit;
  for (std::size_t i = 0; i < count; ++i) digit.cover(key_of(values[i]));
  if (digit.low == digit.high) return insertion_sort(values, result, count, key_of);
  digit.fit(std::min(max_digit_bits, static_cast<int>(std::bit_width(count))));

  std::array<std::size_t, (1 << max_digit_bits) + 1> ends;
  std::fill_n(ends.begin(), digit.values() + 1, 0);
  for (std::size_t i = 0; i < count; ++i) ++ends[digit.of(key_of(values[i])) + 1];
  for (std::size_t value = 0; value < digit.values(); ++value) ends[value + 1] += ends[value];
  for (std::size_t i = 0; i < count; ++i) spare[ends[digit.of(key_of(values[i]))]++] = values[i];

  // Neighbouring small buckets are finished by one insertion sort, which moves nothing far.
  std::size_t done = 0;
  for (std::size_t value = 0, begin = 0; value < digit.values(); begin = ends[value++]) {
    if (ends[value] - begin <= insertion_limit) continue;
    insertion_sort(spare + done, result + done, begin - done, key_of);
    sort_serial(spare + begin, values + begin, result + begin, ends[value] - begin, key_of);
    done = ends[value];
  }
  insertion_sort(spare + done, result + done, count - done, key_of);
}

template <class T, class KeyOf>
void sort_parallel(T* values, T* spare, T* result, std::size_t count, KeyOf key_of,
                   const Execution& execution) {
  if (count < parallel_limit) return sort_serial(values, spare, result, count, key_of);
  const std::size_t grain = std::max(parallel_limit / 2, count / execution.threads() + 1);
  std::vector<Digit> ranges(divide_up(count, grain));
  execution.for_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
    Digit range;
    for (std::size_t i = begin; i < end; ++i) range.cover(key_of(values[i]));
    ranges[begin / grain] = range;
  });
  Digit digit;
  for (const Digit& range : ranges) {
    digit.cover(range.low);
    digit.cover(range.high);
  }
  if (digit.low == digit.high) return insertion_sort(values, result, count, key_of);
  digit.fit(max_digit_bits - 1);

  std::vector places(ranges.size(), std::vector<std::size_t>(digit.values()));
  execution.for_ranges(count, grain, [&, digit](std::size_t begin, std::size_t end) {
    std::size_t* sizes = places[begin / grain].data();
    for (std::size_t i = begin; i < end; ++i) ++sizes[digit.of(key_of(values[i]))];
  });
  std::vector<std::size_t> starts(digit.values() + 1);
  for (std::size_t value = 0, start = 0; value < digit.values(); starts[++value] = start) {
    for (auto& part : places) start += std::exchange(part[value], start);
  }
  execution.for_ranges(count, grain, [&, digit](std::size_t begin, std::size_t end) {
    std::size_t* next = places[begin / grain].data();
    for (std::size_t i = begin; i < end; ++i) {
      T* const place = spare + next[digit.of(key_of(values[i]))]++;
      __builtin_prefetch(reinterpret_cast<char*>(place) + 2 * cache_line, 1);
      *place = values[i];
    }
  });

  const auto finish = [&](std::size_t value, const Execution& threads) {
    const std::size_t begin = starts[value];
    sort_parallel(spare + begin, values + begin, result + begin, starts[value + 1] - begin, key_of, threads);
  };
  const auto is_large = [&](std::size_t value) { return starts[value + 1] - starts[value] > grain / 2; };
  execution.for_each(digit.values(), [&](std::size_t value, unsigned /*worker*/) {
    if (!is_large(value)) finish(value, Execution());
  });
  for (std::size_t value = 0; value < digit.values(); ++value) {
    if (is_large(value)) finish(value, execution);
  }
}

}  // namespace radix

/// The sort key of a signed number.
inline constexpr auto ascending_order = [](std::int64_t value) {
  return static_cast<std::uint64_t>(value) ^ (std::uint64_t{1} << 63);
};

/// Sorts plain values by the unsigned 64-bit `key_of(value)`, keeping equal ones in order. `spare` is
/// scratch space of the same size.
template <class T, class KeyOf>
void radix_sort(std::span<T> values, std::span<T> spare, KeyOf key_of, const Execution& execution) {
  radix::sort_parallel(values.data(), spare.data(), values.data(), values.size(), key_of, execution);
}

template <class T, class KeyOf>
void radix_sort(Buffer<T>& values, KeyOf key_of, const Execution& execution = Execution()) {
  Buffer<T> spare(values.size());
  radix_sort(std::span(values), std::span(spare), key_of, execution);
}

}  // namespace clustcmp
