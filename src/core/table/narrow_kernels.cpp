#include "core/table/narrow_kernels.hpp"

#include "core/base/vector_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/table/narrow_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clustcmp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

std::size_t count_nonzero(NarrowSpan bytes) {
  const hn::ScalableTag<std::uint8_t> tag;
  std::size_t zeros = 0;
  std::size_t i = 0;
  for (; i + Lanes(tag) <= bytes.size(); i += Lanes(tag)) {
    zeros += CountTrue(tag, Eq(LoadU(tag, &bytes[i]), Zero(tag)));
  }
  for (; i < bytes.size(); ++i) zeros += bytes[i] == 0;
  return bytes.size() - zeros;
}

void find_nonzero(NarrowSpan bytes, ClusterId* places) {
  constexpr std::size_t block = 64;
  const hn::CappedTag<std::uint8_t, block> tag;
  std::size_t i = 0;
  for (; i + block <= bytes.size(); i += block) {
    std::uint64_t zeros = 0;
    for (std::size_t lane = 0; lane < block; lane += Lanes(tag)) {
      std::uint64_t some = 0;
      StoreMaskBits(tag, Eq(LoadU(tag, &bytes[i + lane]), Zero(tag)), reinterpret_cast<std::uint8_t*>(&some));
      zeros |= some << lane;
    }
    for (std::uint64_t others = ~zeros; others != 0; others &= others - 1)
      *places++ = i + __builtin_ctzll(others);
  }
  for (; i < bytes.size(); ++i) {
    if (bytes[i] != 0) *places++ = i;
  }
}

void add_narrow(NarrowSpan left, NarrowSpan right, std::uint8_t* sum, std::vector<ClusterId>& carries) {
  const auto add_singly = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (__builtin_add_overflow(left[i], right[i], &sum[i])) carries.push_back(static_cast<ClusterId>(i));
    }
  };
  const hn::ScalableTag<std::uint8_t> tag;
  std::size_t i = 0;
  for (; i + Lanes(tag) <= left.size(); i += Lanes(tag)) {
    const auto a = LoadU(tag, &left[i]);
    const auto b = LoadU(tag, &right[i]);
    if (AllTrue(tag, Eq(Add(a, b), SaturatedAdd(a, b)))) {
      StoreU(Add(a, b), tag, sum + i);
    } else {
      add_singly(i, i + Lanes(tag));
    }
  }
  add_singly(i, left.size());
}

void mark_columns(NarrowSpan bytes, std::uint8_t* __restrict marks) {
  for (std::size_t i = 0; i < bytes.size(); ++i) marks[i] |= bytes[i];
}

Count add_to_columns(NarrowSpan bytes, std::uint32_t* __restrict column_sums) {
  constexpr std::size_t stretch = 1 << 24;  // its sum fits 32 bits
  Count total = 0;
  for (std::size_t begin = 0; begin < bytes.size(); begin += stretch) {
    const std::size_t end = begin + stretch < bytes.size() ? begin + stretch : bytes.size();
    std::uint32_t part = 0;
    for (std::size_t i = begin; i < end; ++i) {
      column_sums[i] += bytes[i];
      part += bytes[i];
    }
    total += part;
  }
  return total;
}

}  // namespace clustcmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clustcmp {

std::size_t count_nonzero(NarrowSpan bytes) { return CLUSTCMP_BEST(count_nonzero)(bytes); }

void find_nonzero(NarrowSpan bytes, ClusterId* places) { CLUSTCMP_BEST(find_nonzero)(bytes, places); }

void add_narrow(NarrowSpan left, NarrowSpan right, std::uint8_t* sum, std::vector<ClusterId>& carries) {
  CLUSTCMP_BEST(add_narrow)(left, right, sum, carries);
}

void mark_columns(NarrowSpan bytes, std::uint8_t* marks) { CLUSTCMP_BEST(mark_columns)(bytes, marks); }

Count add_to_columns(NarrowSpan bytes, std::uint32_t* column_sums) {
  return CLUSTCMP_BEST(add_to_columns)(bytes, column_sums);
}

}  // namespace clustcmp
#endif
