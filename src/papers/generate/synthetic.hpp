#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "clustcmp/core/count/block_source.hpp"

// Random labels, as docs/generate.md defines them. A label depends on the seed, the side and the item's
// number alone, and is the same on every machine and in every release.

namespace clustcmp {

enum class Kind {
  balanced,    // uniform on 1..K
  unbalanced,  // normal with mean (K + 1) / 2 and deviation K / 4, rounded and clipped to 1..K
  copy,        // the reference renamed, with some items moved at random; for the candidate alone
};

inline constexpr std::array<std::string_view, 3> kind_names{"balanced", "unbalanced", "copy"};

[[nodiscard]] constexpr std::string_view name_of(Kind kind) { return kind_names[static_cast<int>(kind)]; }

enum class DrawnSide { reference, candidate };

struct RandomClustering {
  Kind kind = Kind::balanced;
  ClusterId clusters = 1;  // a copy has as many as the reference
};

/// All that decides the labels of both sides.
struct Recipe {
  RandomClustering reference;
  RandomClustering candidate;
  double noise = 0;  // the share of a copy's items that are moved
  std::uint64_t seed = 1;
};

/// Writes one side's labels of the items from `first` on.
void draw_labels(const Recipe& recipe, DrawnSide side, std::uint64_t first, std::span<std::int32_t> labels);

/// Both sides' labels of `count` items from `first` on.
class SyntheticSource final : public BlockSource {
 public:
  SyntheticSource(const Recipe& recipe, std::uint64_t first, std::uint64_t count)
      : recipe_(recipe), first_(first), count_(count) {}

  void drain(const Sink& sink) override;
  [[nodiscard]] std::optional<std::uint64_t> length() const override { return count_; }

 private:
  Recipe recipe_;
  std::uint64_t first_;
  std::uint64_t count_;
  std::atomic<std::uint64_t> taken_ = 0;
};

}  // namespace clustcmp
