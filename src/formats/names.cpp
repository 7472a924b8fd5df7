#include "formats/names.hpp"

#include <fnmatch.h>
#include <strings.h>

#include <algorithm>
#include <array>

#include "clustcmp/core/labels/number_text.hpp"

namespace clustcmp {
namespace {

/// Cuts a run of digits, less its leading zeros, off the front of `text`.
std::string_view take_number(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::strong_ordering natural_order(std::string_view left, std::string_view right) {
  while (!left.empty() && !right.empty()) {
    if (is_digit(left.front()) && is_digit(right.front())) {
      const std::string_view a = take_number(left);
      const std::string_view b = take_number(right);
      if (a != b) return std::pair(a.size(), a) <=> std::pair(b.size(), b);
    } else if (left.front() == right.front()) {
      left.remove_prefix(1);
      right.remove_prefix(1);
    } else {
      break;
    }
  }
  return left <=> right;
}

}  // namespace

bool naturally_before(std::string_view left, std::string_view right) {
  const std::strong_ordering order = natural_order(left, right);
  return std::is_eq(order) ? left < right : std::is_lt(order);
}

bool same_name(std::string_view left, std::string_view right) {
  return left.size() == right.size() &&
         (left.empty() || strncasecmp(left.data(), right.data(), left.size()) == 0);
}

bool is_usual_id_name(std::string_view name) {
  constexpr auto usual =
      std::to_array<std::string_view>({"id", "ids", "index", "item", "name", "member", "cell", "cellid",
                                       "barcode", "node", "vertex", "sample", "record", "uuid"});
  const std::string_view ending = name.substr(name.size() - std::min<std::size_t>(name.size(), 3));
  const bool is_camel_case =
      ending.size() == 3 && ending[0] >= 'a' && (ending.ends_with("Id") || ending.ends_with("ID"));
  return std::ranges::any_of(usual, [&](std::string_view word) { return same_name(name, word); }) ||
         is_camel_case || same_name(ending, "_id") || same_name(ending, " id") || same_name(ending, ".id");
}

bool is_glob(std::string_view name) { return name.find_first_of("*?[") != std::string_view::npos; }

bool matches_glob(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

}  // namespace clustcmp
