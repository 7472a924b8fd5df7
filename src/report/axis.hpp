#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace clustcmp {

/// Maps values to pixels, over a range that starts and ends on a tick.
class PlotAxis {
 public:
  struct Settings {
    bool logarithmic;
    double least_step;
    double first_pixel;
    double last_pixel;
  };

  PlotAxis(double least, double most, Settings settings) : settings_(settings) {
    constexpr double most_steps = 10;
    const double low = scaled(least);
    const double high = scaled(most);
    step_ = round_step(std::max((high - low) / most_steps, settings.logarithmic ? 1 : settings.least_step));
    first_ = std::lround(std::floor(low / step_));
    last_ = std::max(first_ + 1, std::lround(std::ceil(high / step_)));
  }

  [[nodiscard]] double pixel(double value) const {
    const double share =
        (scaled(value) / step_ - static_cast<double>(first_)) / static_cast<double>(last_ - first_);
    return std::lerp(settings_.first_pixel, settings_.last_pixel, share);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (long tick = first_; tick <= last_; ++tick) {
      const double place = static_cast<double>(tick) * step_;
      ticks.push_back(settings_.logarithmic ? std::pow(10, place) : place);
    }
    return ticks;
  }

 private:
  /// The next of 1, 2 or 5 times a power of ten.
  static double round_step(double step) {
    const double power = std::pow(10, std::floor(std::log10(step)));
    return power * (step <= power ? 1 : step <= 2 * power ? 2 : step <= 5 * power ? 5 : 10);
  }
  [[nodiscard]] double scaled(double value) const {
    return settings_.logarithmic ? std::log10(value) : value;
  }

  Settings settings_;
  double step_;
  long first_;
  long last_;
};

}  // namespace clustcmp
