#include "report/markup.hpp"

#include <fmt/format.h>

namespace clustcmp {

std::string printable(std::string_view text) {
  // fmt writes a string literal. Its quotes, and its escapes of quotes and backslashes, are not wanted.
  const std::string literal = fmt::format("{:?}", text);
  std::string shown;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] == '\\' && (literal[i + 1] == '"' || literal[i + 1] == '\\')) ++i;
    shown += literal[i];
  }
  return shown;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char byte : printable(text)) {
    if (std::string_view("<>&\"'").find(byte) == std::string_view::npos) {
      escaped += byte;
    } else {
      escaped += fmt::format("&#{};", int{byte});
    }
  }
  return escaped;
}

}  // namespace clustcmp
