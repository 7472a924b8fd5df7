#include "commands/check_options.hpp"

#include <fmt/format.h>

#include <set>

#include "clustcmp/core/labels/number_text.hpp"
#include "formats/files/output_file.hpp"
#include "formats/saved_table.hpp"

namespace clustcmp {
namespace {

std::set<std::string_view> given_options(const Command& command) {
  const Request& input = command.input;
  const InputOptions& options = input.options;
  const ScoreOptions& scores = command.scores;
  std::set<std::string_view> given;
  for (const auto& [name, is_given] : std::initializer_list<std::pair<std::string_view, bool>>{
           {"id", !options.id.empty()},
           {"by-position", options.by_position},
           {"common-items", options.common_items},
           {"all-items", options.all_items},
           {"reference-sample", options.reference_sample.has_value()},
           {"stack", options.stack},
           {"by-file", options.by_file},
           {"by", input.extras[extra::groups].has_value()},
           {"features", input.features.has_value()},
           {"locate", input.locate.has_value()},
           {"singletons-reference", !options.reference_rules.singletons.empty()},
           {"singletons-candidate", !options.candidate_rules.singletons.empty()},
           {options.wording.uses_keywords ? "pairings" : "pairing", scores.pairings.has_value()},
           {options.wording.uses_keywords ? "indices" : "index", scores.indices.has_value()},
           {"objects", scores.objects},
           {"iou", scores.iou.has_value()},
           {"background", scores.background.has_value()}}) {
    if (is_given) given.insert(name);
  }
  for (const auto& [option, path] : command.outputs) given.insert(option);
  return given;
}

/// Without what lies on the other side's background, every object would seem to fit.
void check_background(const Command& command) {
  const InputOptions& options = command.input.options;
  const std::string background = command.scores.background.value_or("0");
  const auto is_background = [&](const std::string& label) {
    const std::optional<WholeNumber> number = parse_whole_number(label);
    return label == background || (number && number == parse_whole_number(background));
  };
  const bool in_reference = std::ranges::any_of(options.reference_rules.ignore, is_background);
  const bool in_candidate = std::ranges::any_of(options.candidate_rules.ignore, is_background);
  if (!command.scores.objects || !(in_reference || in_candidate)) return;
  throw UsageError(
      fmt::format("{} needs the items on each side's background, {}, and does not count it as an object; do "
                  "not ignore it, or give {} if it marks what was not labelled",
                  options.wording.option("objects"), background, options.wording.option("mask")));
}

}  // namespace

void check_output_name(const std::string& option, const std::filesystem::path& path, const Wording& wording) {
  using Names = std::vector<std::string>;
  if (option == "save-table") return check_table_name(path);
  check_extension(wording.option(option), path,
                  option == "report" ? Names{".html", ".htm"}
                  : option == "plot" ? Names{".svg"}
                  : option == "csv"  ? Names{".csv"}
                                     : sheet_extensions());
}

void prepare(Command& command) {
  using Names = std::initializer_list<std::string_view>;
  const Wording& wording = command.input.options.wording;
  const std::set<std::string_view> given = given_options(command);
  const auto exclude = [&](std::string_view option, Names others) {
    for (const std::string_view other : others) {
      if (given.contains(option) && given.contains(other))
        throw UsageError(
            fmt::format("{} and {} exclude each other", wording.option(option), wording.option(other)));
    }
  };
  const auto need = [&](std::string_view option, std::string_view other) {
    if (given.contains(option) && !given.contains(other))
      throw UsageError(fmt::format("{} needs {}", wording.option(option), wording.flag(other)));
  };
  exclude("by-position", {"id", "common-items", "all-items"});
  exclude("all-items", {"common-items"});
  exclude("by-file", {"stack", "by", "save-table"});
  exclude("features", {"singletons-reference", "singletons-candidate", "all-items", "by-file"});
  exclude("reference-sample",
          {"pairing", "pairings", "index", "indices", "features", "objects", "by", "by-file", "pairs",
           "clusters", "items", "locate", "report", "plot", "save-table"});
  need("iou", "objects");
  need("background", "objects");
  if (!wording.uses_keywords) need("locate", "clusters");
  check_background(command);

  for (const auto& [option, path] : command.outputs) {
    check_output_name(option, path, wording);
    command.input.outputs.push_back(path);
  }
  command.input.options.names_items = given.contains("items") || given.contains("locate");
}

}  // namespace clustcmp
