#include "report/figures.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "clustcmp/core/indices/registry.hpp"
#include "clustcmp/core/score.hpp"

namespace clustcmp {

std::string with_commas(Count count) { return fmt::to_string(fmt::group_digits(count)); }

std::string short_count(double count) {
  if (count < 1000) return fmt::format("{:.0f}", count);
  double value = count / 1000;
  std::size_t unit = 0;
  for (; value >= 999.5; value /= 1000) ++unit;
  return fmt::format("{:g}{}", value < 10 ? std::round(10 * value) / 10 : std::round(value), "kMGTPE"[unit]);
}

std::optional<Count> parse_short_count(std::string digits) {
  if (digits.empty()) return std::nullopt;
  std::size_t zeros = 0;
  if (const std::size_t unit = std::string_view("kMG").find(digits.back()); unit != std::string::npos) {
    zeros = 3 * (unit + 1);
    digits.pop_back();
  }
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    if (digits.size() - point > zeros) return std::nullopt;
    zeros -= digits.size() - point;
  }
  if (digits.empty()) return std::nullopt;
  digits.append(zeros, '0');
  Count count = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return failure == std::errc() && end == digits.data() + digits.size() ? std::optional(count) : std::nullopt;
}

std::string counted(Count count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string index_figure(std::optional<double> value) {
  if (!value) return "undefined";
  const double size = std::abs(*value);
  return size != 0 && (size < 1e-4 || size >= 1e6) ? fmt::format("{:.3e}", *value)
                                                   : fmt::format("{:.6f}", *value);
}

std::string index_title(std::string_view name, bool in_bits) {
  return find_index(name).range.is_information ? fmt::format("{} ({})", name, unit_name(in_bits))
                                               : std::string(name);
}

std::string with_unit(std::string_view text, std::string_view index, bool in_bits) {
  return find_index(index).range.is_information ? fmt::format("{}, in {}", text, unit_name(in_bits))
                                                : std::string(text);
}

std::string percent(double share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  if (share < 1 && share > 0.9999) return ">99.99%";
  return fmt::format("{:.2f}%", 100 * share);
}

}  // namespace clustcmp
