#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "clustcmp/core/base/types.hpp"

namespace clustcmp {

/// Keys in the width they were stored in, so that 32-bit labels are counted without a copy.
using Keys = std::variant<std::span<const std::int32_t>, std::span<const Key>>;

[[nodiscard]] inline std::size_t size(const Keys& keys) {
  return std::visit([](auto span) { return span.size(); }, keys);
}

/// Some items, in any order and of any number. Blocks that fit the cache are counted fastest.
struct Block {
  Keys reference;
  Keys candidate;
  std::span<const Count> counts = {};  // how many items each entry stands for; empty if one each
};

/// A stream of items, which is read once.
class BlockSource {
 public:
  using Sink = std::function<void(const Block&)>;

  virtual ~BlockSource() = default;

  /// Passes blocks to `sink` until none is left. Every counting thread calls this once, all at the
  /// same time, and each block goes to just one of them.
  virtual void drain(const Sink& sink) = 0;

  /// The number of entries to come, if it is known. It sets the progress bar and spares threads.
  [[nodiscard]] virtual std::optional<std::uint64_t> length() const { return std::nullopt; }
};

}  // namespace clustcmp
