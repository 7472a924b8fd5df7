#pragma once

#include <algorithm>
#include <cstring>

#include "columns/box.hpp"

namespace clustcmp {

/// A copy of `run` consecutive bytes inside nested loops, the innermost last.
class StridedCopy {
 public:
  /// `from_strides` count units of `from_unit` bytes, and wrap around if they are negative. `to_strides`
  /// count elements.
  void plan(const Shape& lengths, const Shape& from_strides, std::size_t from_unit, const Shape& to_strides,
            std::size_t element) {
    loops_.clear();
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
      if (lengths[axis] == 1) continue;
      loops_.push_back({Offset(lengths[axis]), Offset(from_strides[axis] * from_unit),
                        Offset(to_strides[axis] * element)});
    }
    run_ = Offset(element);
    while (!loops_.empty() && loops_.back().from_step == run_ && loops_.back().to_step == run_) {
      run_ *= loops_.back().count;
      loops_.pop_back();
    }
    // Single elements are copied quickest with the longest loop innermost.
    if (run_ == Offset(element) && !loops_.empty()) {
      std::iter_swap(std::ranges::max_element(loops_, {}, &Loop::count), loops_.end() - 1);
    }
  }

  [[nodiscard]] bool is_one_run() const { return loops_.empty(); }

  void copy(const std::byte* from, std::byte* to, std::size_t level = 0) const {
    if (loops_.empty()) return repeat({1, 0, 0}, from, to, run_);
    const Loop loop = loops_[level];
    if (level + 1 == loops_.size()) return copy_runs(loop, from, to);
    for (Offset i = 0; i < loop.count; ++i) copy(from + i * loop.from_step, to + i * loop.to_step, level + 1);
  }

 private:
  using Offset = std::ptrdiff_t;

  /// Steps are in bytes.
  struct Loop {
    Offset count;
    Offset from_step;
    Offset to_step;
  };

  static void repeat(Loop loop, const std::byte* from, std::byte* to, auto bytes) {
    for (Offset i = 0; i < loop.count; ++i) {
      std::memcpy(to + i * loop.to_step, from + i * loop.from_step, bytes);
    }
  }

  /// A size that the compiler knows turns memcpy into one move.
  void copy_runs(Loop loop, const std::byte* from, std::byte* to) const {
    if (run_ == 1) return repeat(loop, from, to, std::integral_constant<std::size_t, 1>());
    if (run_ == 2) return repeat(loop, from, to, std::integral_constant<std::size_t, 2>());
    if (run_ == 4) return repeat(loop, from, to, std::integral_constant<std::size_t, 4>());
    if (run_ == 8) return repeat(loop, from, to, std::integral_constant<std::size_t, 8>());
    repeat(loop, from, to, run_);
  }

  std::vector<Loop> loops_;
  Offset run_ = 0;
};

}  // namespace clustcmp
