#pragma once

#include <cmath>

#include "clustcmp/core/base/types.hpp"

// Arithmetic that keeps its precision at any size.
namespace clustcmp {

/// A sum that carries its rounding errors along (Knuth's TwoSum), so they do not grow with its length.
class PreciseSum {
 public:
  PreciseSum& operator+=(double term) {
    const double sum = sum_ + term;
    const double taken = sum - sum_;
    lost_ += (sum_ - (sum - taken)) + (term - taken);
    sum_ = sum;
    return *this;
  }
  PreciseSum& operator+=(const PreciseSum& other) { return *this += other.value(); }
  [[nodiscard]] double value() const { return sum_ + lost_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

template <class Whole>
[[nodiscard]] constexpr double real(Whole number) {
  return static_cast<double>(number);
}

/// ln(whole / part), to full precision even where the part is nearly the whole.
[[nodiscard]] inline double surprise(Count part, Count whole) {
  if (part == whole) return 0;
  return part > whole / 2 ? std::log1p(real(whole - part) / real(part)) : std::log(real(whole) / real(part));
}

}  // namespace clustcmp
