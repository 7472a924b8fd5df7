#include "clustcmp/io/sweep_sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/array_source.hpp"
#include "io/excerpt.hpp"
#include "io/name_glob.hpp"
#include "io/side.hpp"
#include "io/text/head.hpp"

namespace clustcmp {
namespace {

[[noreturn]] void refuse_pipe(const std::string& argument) {
  throw Error(argument +
              " is a pipe, which sweep would have to read more than once; save it to a file first");
}

std::string without_slash(const std::string& name) { return name.substr(name.starts_with('/') ? 1 : 0); }

/// The names in `source` that hold something other than a candidate.
std::vector<std::string> names_in_use(const Source& source, const InputOptions& options) {
  std::vector<std::string> names = options.id;
  for (const auto& argument : {std::optional(options.reference), options.counts}) {
    if (!argument || is_stream(*argument)) continue;
    const Source other = find_source(*argument);
    if (other.name && same_files(source, other)) names.push_back(without_slash(*other.name));
  }
  return names;
}

/// The table, with its header settled as it will be for each candidate.
std::shared_ptr<const TextTable> open_candidates(Source source, const std::string& glob,
                                                 const InputOptions& options, const Execution& execution) {
  const auto table = std::make_shared<TextTable>(source.files, names_in_use(source, options), execution);
  if (!table->names().empty()) return table;
  bool matches_a_number = false;
  for (std::size_t column = 0; column < table->columns(); ++column)
    matches_a_number = matches_a_number || matches_glob(glob, table->name(column));
  if (!matches_a_number) {
    table->set_header(options.header.value_or(true));
    return table;
  }
  source.name = std::to_string(table->columns());
  std::vector<std::string> later_notes;
  const Source reference = is_stream(options.reference) ? source : find_source(options.reference);
  return open_sides({reference, source}, options, later_notes, execution)[1].table;
}

/// A table's headers or column numbers, but for those in use. Ids are left out too if the glob matches names
/// that start with anything.
std::vector<std::string> column_names(const Source& source, const std::string& glob,
                                      const InputOptions& options, std::vector<std::string>& notes,
                                      const Execution& execution) {
  const auto table = open_candidates(source, glob, options, execution);
  const std::vector<std::string> in_use = names_in_use(source, options);
  std::vector<std::string> names;
  for (std::size_t column = 0; column < table->columns(); ++column) {
    const auto names_it = [&](const std::string& name) { return table->find_column(name) == column; };
    if (std::ranges::any_of(in_use, names_it)) continue;
    const IdColumn values = table_ids(table, column);
    if (glob.starts_with('*') && matches_glob(glob, table->name(column)) && values.profile.all_differ()) {
      if (values.header == "" || is_usual_id_name(table->name(column))) continue;
      // Past the first column, whole numbers that all differ are a clustering into singletons.
      if (column == 0 || !values.profile.numeric || values.profile.fractional) {
        notes.push_back(values.description +
                        " is taken for ids, as its values differ; name it to make it a candidate");
        continue;
      }
    }
    names.push_back(table->name(column));
  }
  return names;
}

std::vector<std::string> expand(const std::string& argument, const InputOptions& options,
                                std::vector<std::string>& notes, const Execution& execution) {
  const Source source = find_source(argument);
  if (!source.name || !is_name_glob(*source.name)) return {argument};
  if (is_stream(argument)) refuse_pipe(argument);
  const bool is_table = source.format == Format::text;
  const std::string glob = is_table ? *source.name : without_slash(*source.name);
  const std::vector<std::string> names =
      is_table ? column_names(source, glob, options, notes, execution) : array_names(source);
  if (std::ranges::count(names, glob) > 0) return {argument};

  const std::vector<std::string> in_use =
      is_table ? std::vector<std::string>() : names_in_use(source, options);
  const std::string path = argument.substr(0, argument.size() - glob.size());
  std::vector<std::string> matches;
  for (const std::string& name : names) {
    if (matches_glob(glob, name) && std::ranges::count(in_use, name) == 0) matches.push_back(path + name);
  }
  if (matches.empty())
    throw Error(fmt::format("{} matches no candidate among: {}", argument, list_choices(names)));
  return matches;
}

}  // namespace

std::vector<std::string> sweep_candidates(const InputOptions& options, std::span<const std::string> arguments,
                                          std::vector<std::string>& notes, const Execution& execution) {
  std::vector<std::string> candidates;
  for (const std::string& argument : arguments)
    std::ranges::move(expand(argument, options, notes, execution), std::back_inserter(candidates));
  for (const auto& argument : {std::optional(options.reference), options.counts}) {
    if (candidates.size() > 1 && argument && is_stream(*argument)) refuse_pipe(*argument);
  }
  return candidates;
}

}  // namespace clustcmp
