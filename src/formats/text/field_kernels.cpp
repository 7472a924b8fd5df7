#include "formats/text/field_kernels.hpp"

#include <bit>

#include "core/base/vector_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/text/field_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clustcmp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each byte of a step.
using Bits = std::uint64_t;

HWY_INLINE Bits places_of(char byte, const char* step) {
  const hn::CappedTag<std::uint8_t, field_step> tag;
  Bits bits = 0;
  for (std::size_t i = 0; i < field_step; i += Lanes(tag)) {
    Bits some = 0;
    const auto equal = Eq(LoadU(tag, reinterpret_cast<const std::uint8_t*>(step) + i), Set(tag, byte));
    StoreMaskBits(tag, equal, reinterpret_cast<std::uint8_t*>(&some));
    bits |= some << i;
  }
  return bits;
}

/// The places that follow those of `bits`. `carry` takes the last bit over to the next step.
HWY_INLINE Bits following(Bits bits, Bits& carry) {
  const Bits shifted = bits << 1 | carry;
  carry = bits >> 63;
  return shifted;
}

/// Each bit becomes the parity of the bits up to it.
HWY_INLINE Bits running_parity(Bits bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

/// Writes in groups of eight, and so too much, as a loop over the bits would mispredict its end.
HWY_INLINE std::uint32_t* write_places(Bits bits, std::uint32_t base, std::uint32_t* places) {
  std::uint32_t* const end = places + std::popcount(bits);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i, bits &= bits - 1) {
      std::uint32_t place = base + std::countr_zero(bits);
      asm("" : "+r"(place));  // gathering the eight into a vector is slower than storing them
      *places++ = place;
    }
  } while (places < end);
  return end;
}

std::optional<FieldCounts> find_fields(const char* text, std::size_t size, char separator,
                                       std::uint32_t* starts) {
  std::uint32_t* next = starts;
  std::size_t lines = 0;
  Bits irregular = 0;
  Bits in_quotes = 0;
  Bits return_carry = 0;
  Bits close_carry = 0;
  Bits end_carry = 1;
  for (std::size_t base = 0; base < size; base += field_step) {
    const char* const step = text + base;
    const Bits quotes = places_of('"', step);
    const Bits returns = places_of('\r', step);
    const Bits feeds = places_of('\n', step);
    const Bits inside = quotes == 0 ? in_quotes : running_parity(quotes) ^ in_quotes;
    const Bits ends = (feeds | places_of(separator, step)) & ~inside;
    in_quotes = 0 - (inside >> 63);
    irregular |= places_of('\0', step) | (following(returns, return_carry) & ~feeds) |
                 (quotes & inside & ~following(ends, end_carry)) |
                 (following(quotes & ~inside, close_carry) & ~(ends | returns));
    lines += std::popcount(feeds & ends);
    next = write_places(ends, base + 1, next);
  }
  if ((irregular | in_quotes) != 0) return std::nullopt;
  return FieldCounts{static_cast<std::size_t>(next - starts), lines};
}

}  // namespace clustcmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clustcmp {

std::optional<FieldCounts> find_fields(const char* text, std::size_t size, char separator,
                                       std::uint32_t* starts) {
  return CLUSTCMP_BEST(find_fields)(text, size, separator, starts);
}

}  // namespace clustcmp
#endif
