#pragma once

#include <cstdint>
#include <span>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/count/block_source.hpp"

namespace clustcmp {

/// Takes the entries without a label out of one thread's blocks.
class Sieve {
 public:
  /// The block less the entries at the ascending places `dropped`. It is valid until the next call.
  [[nodiscard]] Block sift(const Block& block, std::span<const std::uint32_t> dropped) {
    if (dropped.empty()) return block;
    const auto keys_without = [&](const Keys& keys, Buffer<Key>& kept) {
      return std::visit([&](auto values) { return copy_without(values, dropped, kept); }, keys);
    };
    Block kept{keys_without(block.reference, reference_), keys_without(block.candidate, candidate_)};
    if (!block.counts.empty()) kept.counts = copy_without(block.counts, dropped, counts_);
    return kept;
  }

 private:
  template <class To, class From>
  static std::span<const To> copy_without(std::span<const From> values,
                                          std::span<const std::uint32_t> dropped, Buffer<To>& kept) {
    kept.resize(values.size());
    std::size_t count = 0;
    std::size_t place = 0;
    for (const std::uint32_t gap : dropped) {
      while (place < gap) kept[count++] = values[place++];
      ++place;
    }
    while (place < values.size()) kept[count++] = values[place++];
    return {kept.data(), count};
  }

  Buffer<Key> reference_;
  Buffer<Key> candidate_;
  Buffer<Count> counts_;
};

}  // namespace clustcmp
