#include "command_line.hpp"

#include <fmt/format.h>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>

#include "clustcmp/core/base/error.hpp"
#include "report/figures.hpp"

namespace clustcmp {
namespace {

namespace po = boost::program_options;

po::options_description description_of(const std::vector<Option>& options) {
  constexpr unsigned line_width = 100;
  po::options_description description("Options", line_width);
  for (const Option& option : options) {
    if (option.value.empty()) {
      description.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      description.add_options()(option.name.c_str(), po::value<std::string>()->value_name(option.value),
                                option.help.c_str());
    }
  }
  return description;
}

}  // namespace

Arguments::Arguments(const std::vector<std::string>& words, const std::vector<Option>& options) {
  const po::options_description description = description_of(options);
  // No abbreviations: a later option could change what one means in a user's script.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    for (const po::option& given :
         po::command_line_parser(words).options(description).style(style).run().options) {
      auto& values = given.string_key.empty() ? operands_ : values_[given.string_key];
      values.insert(values.end(), given.value.begin(), given.value.end());
    }
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  for (const Option& option : options) {
    if (!option.repeatable && texts(option.name).size() > 1) {
      throw UsageError(fmt::format("--{} can be given only once", option.name));
    }
  }
}

std::optional<std::string> Arguments::text(const std::string& option) const {
  return has(option) ? std::optional(values_.at(option).front()) : std::nullopt;
}

std::vector<std::string> Arguments::texts(const std::string& option) const {
  return has(option) ? values_.at(option) : std::vector<std::string>();
}

std::optional<std::vector<std::string>> Arguments::list(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  std::vector<std::string> entries;
  for (const std::string& value : texts(option)) {
    std::istringstream stream(value);
    for (std::string entry; std::getline(stream >> std::ws, entry, ',');) entries.push_back(entry);
  }
  return entries;
}

std::optional<std::uint64_t> Arguments::number(const std::string& option, std::uint64_t least,
                                               std::uint64_t most) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const auto size = parse_short_count(*given);
  if (!size || *size < least || *size > most) {
    throw UsageError(
        fmt::format("--{} takes a whole number from {} to {}, not '{}'", option, least, most, *given));
  }
  return size;
}

void Arguments::forbid_together(const std::string& option, const std::string& other) const {
  if (has(option) && has(other))
    throw UsageError(fmt::format("--{} and --{} exclude each other", option, other));
}

std::string describe(const std::vector<Option>& options) {
  std::ostringstream text;
  text << description_of(options);
  return text.str();
}

}  // namespace clustcmp
