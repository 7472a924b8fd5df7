#pragma once

#include <cstdint>

namespace clustcmp {

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  [[nodiscard]] std::uint64_t size() const { return end - begin; }
};

/// Part `index` of [0, count) when it is cut into `parts` nearly equal ones.
[[nodiscard]] inline Range even_part(std::uint64_t count, std::uint64_t index, std::uint64_t parts) {
  const auto border = [&](std::uint64_t part) {
    return static_cast<std::uint64_t>(__uint128_t{count} * part / parts);
  };
  return {border(index), border(index + 1)};
}

[[nodiscard]] constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t by) {
  return (count + by - 1) / by;
}

}  // namespace clustcmp
