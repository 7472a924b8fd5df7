#include "core/indices/share_kernels.hpp"

#include "core/base/vector_target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/indices/share_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clustcmp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using shares::RowShares;

/// Sums the bytes from `begin` to `end` in `Width` interleaved parts, however many a vector holds.
template <std::size_t Width>
HWY_INLINE void add_shares(const std::uint8_t* bytes, std::size_t begin, std::size_t end, double row_size,
                           const NarrowColumns columns, RowShares& row) {
  constexpr hn::CappedTag<double, Width> tag;
  constexpr hn::Rebind<std::int32_t, decltype(tag)> word_tag;
  constexpr hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
  const auto size = Set(tag, row_size);
  const auto inverse_size = Set(tag, 1 / row_size);
  const auto one = Set(tag, 1.0);
  for (std::size_t part = 0; part < Width; part += Lanes(tag)) {
    auto of_columns = Zero(tag);
    auto of_columns_squared = Zero(tag);
    auto of_rows_squared = Zero(tag);
    auto precision = Zero(tag);
    auto best_overlap = Zero(tag);
    for (std::size_t i = begin + part; i < end; i += Width) {
      const auto count = PromoteTo(tag, PromoteTo(word_tag, LoadU(byte_tag, bytes + i)));
      const auto inverse_column_size = LoadU(tag, columns.inverse_sizes + i);
      const auto of_column = count * inverse_column_size;
      const auto of_row = count * inverse_size;
      of_columns += of_column;
      of_columns_squared += of_column * of_column;
      of_rows_squared += of_row * of_row;
      precision += count * of_column;
      best_overlap = Max(best_overlap, of_column / (size * inverse_column_size + one));
      StoreU(LoadU(tag, columns.of_row + i) + of_row, tag, columns.of_row + i);
      StoreU(LoadU(tag, columns.of_row_squared + i) + of_row * of_row, tag, columns.of_row_squared + i);
    }
    HWY_ALIGN double lanes[5][Width];
    Store(of_columns, tag, lanes[0]);
    Store(of_columns_squared, tag, lanes[1]);
    Store(of_rows_squared, tag, lanes[2]);
    Store(precision, tag, lanes[3]);
    Store(best_overlap, tag, lanes[4]);
    for (std::size_t i = 0; i < Lanes(tag); ++i) {
      row += {lanes[0][i], lanes[1][i], lanes[2][i], lanes[3][i], lanes[4][i]};
    }
  }
}

HWY_INLINE std::uint8_t raise_maxima(NarrowSpan bytes, std::uint8_t* __restrict column_maxima) {
  std::uint8_t largest = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    column_maxima[i] = HWY_MAX(column_maxima[i], bytes[i]);
    largest = HWY_MAX(largest, bytes[i]);
  }
  return largest;
}

RowShares add_narrow_shares(NarrowSpan bytes, double row_size, const NarrowColumns& columns) {
  constexpr std::size_t width = 4;
  const std::size_t whole = bytes.size() / width * width;
  RowShares row{.largest = raise_maxima(bytes, columns.largest)};
  add_shares<width>(bytes.data(), 0, whole, row_size, columns, row);
  add_shares<1>(bytes.data(), whole, bytes.size(), row_size, columns, row);
  return row;
}

}  // namespace clustcmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clustcmp {

shares::RowShares add_narrow_shares(NarrowSpan bytes, double row_size, const NarrowColumns& columns) {
  return CLUSTCMP_BEST(add_narrow_shares)(bytes, row_size, columns);
}

}  // namespace clustcmp
#endif
