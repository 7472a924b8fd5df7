#include "engine/matrix/held_labels.hpp"

#include <algorithm>

#include "core/count/key_index.hpp"
#include "core/count/key_kernels.hpp"

namespace clustcmp {

void HeldLabels::add(std::uint64_t first_row, const LabelRun& run) {
  const KeyRange range = range_of(run.keys);
  Block block{first_row, range.low, range.high, {}, {run.missing.begin(), run.missing.end()}};
  if (range.size() > UINT8_MAX) block.above_low.emplace<1>();
  if (range.size() > UINT16_MAX) block.above_low.emplace<2>();
  if (range.size() > UINT32_MAX) block.above_low.emplace<3>();
  const auto narrow = [low = static_cast<std::uint64_t>(range.low)](auto keys, auto& offsets) {
    offsets.resize(keys.size());
    std::ranges::transform(keys, offsets.data(), [low](Key key) { return key - low; });
  };
  std::visit(narrow, run.keys, block.above_low);
  const std::scoped_lock lock(mutex_);
  blocks_.push_back(std::move(block));
}

Buffer<Key> HeldLabels::spread(const RowMap& items, std::span<std::uint32_t> numbers) {
  constexpr WholeNumber most_direct_keys = 1 << 16;  // further apart, they are numbered through an index
  if (items) std::ranges::fill(numbers, absent);
  if (blocks_.empty()) return {};
  const KeyRange range{std::ranges::min_element(blocks_, {}, &Block::low)->low,
                       std::ranges::max_element(blocks_, {}, &Block::high)->high};
  const bool is_direct = range.size() <= most_direct_keys;
  KeyIndex index;
  Buffer<std::uint32_t> scratch;
  for (const Block& block : std::exchange(blocks_, {})) {
    const auto spread_block = [&](const auto& offsets) {
      scratch.resize(items ? offsets.size() : 0);
      const std::span<std::uint32_t> own = items ? scratch : numbers.subspan(block.first_row, offsets.size());
      if (is_direct) {
        const auto first = static_cast<std::uint32_t>(block.low - range.low + first_label);
        std::ranges::transform(offsets, own.begin(),
                               [first](std::uint32_t offset) { return first + offset; });
      } else {
        std::ranges::transform(offsets, own.begin(), [&](std::uint64_t offset) {
          return first_label + index.insert(static_cast<Key>(block.low + offset));
        });
      }
      for (const std::uint32_t place : block.missing) own[place] = missing;
      for (std::size_t place = 0; place < scratch.size(); ++place)
        numbers[(*items)[block.first_row + place]] = scratch[place];
    };
    std::visit(spread_block, block.above_low);
  }
  if (!is_direct) return index.keys();
  Buffer<Key> keys(range.size());
  for (std::size_t place = 0; place < keys.size(); ++place) keys[place] = range.low + static_cast<Key>(place);
  return keys;
}

}  // namespace clustcmp
