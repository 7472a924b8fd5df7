#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace clustcmp {

/// How messages write options: as the program's flags, or as Python's keywords.
struct Wording {
  bool uses_keywords = false;

  /// As in --ignore-reference or ignore_reference.
  [[nodiscard]] std::string option(std::string_view name) const {
    std::string text(name);
    if (!uses_keywords) return "--" + text;
    std::ranges::replace(text, '-', '_');
    return text;
  }
  /// As in --by-position or by_position=True.
  [[nodiscard]] std::string flag(std::string_view name) const {
    return option(name) + (uses_keywords ? "=True" : "");
  }
  /// As in --id gene or id='gene'.
  [[nodiscard]] std::string with_text(std::string_view name, const std::string& text) const {
    const bool is_bare = !uses_keywords && !text.empty() && text.find_first_of(" *?[") == std::string::npos;
    return with_value(name, is_bare ? text : "'" + text + "'");
  }
  /// As in --ignore-reference -1 or ignore_reference=-1.
  [[nodiscard]] std::string with_value(std::string_view name, const std::string& value) const {
    return option(name) + (uses_keywords ? "=" : " ") + value;
  }
};

}  // namespace clustcmp
