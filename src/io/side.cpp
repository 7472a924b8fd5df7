#include "io/side.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/base/error.hpp"
#include "io/array_source.hpp"
#include "io/excerpt.hpp"
#include "io/text/first_line.hpp"
#include "io/text/head.hpp"
#include "io/text/label_choice.hpp"
#include "io/text/later_headers.hpp"

namespace clustcmp {
namespace {

/// The headers and column numbers that the user gave for the files of `source`.
std::vector<std::string> names_for(const Source& source, std::span<const Source> sources,
                                   const InputOptions& options) {
  std::vector<std::string> names = options.id;
  for (const Source& other : sources) {
    if (other.name && same_files(source, other)) names.push_back(*other.name);
  }
  return names;
}

std::vector<std::size_t> find_columns(const TextTable& table, std::span<const std::string> names) {
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    if (const auto column = table.find_column(name)) columns.push_back(*column);
  }
  return columns;
}

bool header_is_known(const TextTable& table) {
  return table.layout().holds_name || !table.layout().header_above.empty();
}

/// Decides for each table whether its first line is the header.
class HeaderSettler {
 public:
  HeaderSettler(std::span<InputSide> sides, const InputOptions& options, const Execution& execution)
      : sides_(sides), options_(options), execution_(execution) {}

  void settle(std::vector<std::string>& notes) {
    for (const InputSide& side : sides_) {
      if (side.table && !header_is_known(*side.table) && find(side) == nullptr) {
        open_.push_back({&side, judge_first_line(side.table, columns_in_use(side, sides_), execution_)});
      }
    }
    if (options_.header) return follow_option(*options_.header);
    for (const Question& question : open_) {
      if (question.answer != FirstLine::unsure) apply(question, notes);
    }
    for (Question& question : open_) {
      if (question.answer != FirstLine::unsure) continue;
      question.answer = ask_other_side(*question.side);
      apply(question, notes);
    }
  }

 private:
  struct Question {
    const InputSide* side;
    FirstLine answer;
  };

  [[nodiscard]] const Question* find(const InputSide& side) const {
    const auto found =
        std::ranges::find(open_, side.table, [](const Question& question) { return question.side->table; });
    return found == open_.end() ? nullptr : &*found;
  }
  [[nodiscard]] const InputSide& other(const InputSide& side) const {
    return sides_[&side == sides_.data() ? 1 : 0];
  }
  [[nodiscard]] bool is_unsure(const InputSide& side) const {
    const Question* question = find(side);
    return question != nullptr && question->answer == FirstLine::unsure;
  }

  [[nodiscard]] FirstLine ask_other_side(const InputSide& side) const {
    const InputSide& partner = other(side);
    auto [ids, others] = other_columns(partner, sides_, options_);
    std::erase_if(others, [](const IdColumn& column) { return !column.profile.most_differ(); });
    const auto undecided =
        is_unsure(partner) ? partner.table->layout().first_line : std::vector<std::string>();
    return judge_by_ids(side.table, columns_in_use(side, sides_), ids.empty() ? others : ids, undecided,
                        execution_);
  }

  static void apply(const Question& question, std::vector<std::string>& notes) {
    TextTable& table = *question.side->table;
    const std::string line = excerpt(fmt::to_string(fmt::join(table.layout().first_line, ",")));
    if (question.answer == FirstLine::unsure) {
      throw Error(
          fmt::format("{}: the first line, {}, may be a header or an item; give --header or --no-header",
                      table.description(), line));
    }
    table.set_header(question.answer == FirstLine::header);
    if (question.answer == FirstLine::data_or_pandas_header) {
      notes.push_back(
          fmt::format("{}: the first line, {}, is read as an item, but its label never recurs; if it is "
                      "the header that pandas writes, give --header",
                      table.description(), line));
    } else if (question.answer == FirstLine::data && table.layout().has_title) {
      notes.push_back(
          fmt::format("{}: what stands above {} is taken for a title", table.description(), line));
    }
  }

  /// One option serves both sides. A table that clearly goes against it is left as it is if that makes the
  /// lengths agree, or if the option was needed for the other side and the lengths do not tell.
  void follow_option(bool is_header) {
    for (const Question& question : open_) question.side->table->set_header(is_header);
    const FirstLine against = is_header ? FirstLine::data : FirstLine::header;
    for (const auto& [side, answer] : open_) {
      const InputSide& partner = other(*side);
      const bool may_be_for_partner =
          find(partner) != nullptr || (partner.table && partner.table->names().empty() != is_header);
      if (answer != against || !may_be_for_partner || side->size() == partner.size()) continue;
      side->table->set_header(!is_header);
      if (side->size() != partner.size() && !is_unsure(partner)) side->table->set_header(is_header);
    }
  }

  std::span<InputSide> sides_;
  const InputOptions& options_;
  const Execution& execution_;
  std::vector<Question> open_;
};

std::shared_ptr<const LabelColumn> open_named(Source source, const std::string& name) {
  source.name = name;
  return open_array(source);
}

/// The flat arrays beside the labels that are as long, and named as ids usually are.
std::vector<IdColumn> sibling_ids(const InputSide& side, const std::optional<std::string>& own_ids) {
  std::vector<IdColumn> columns;
  for (const std::string& path : array_siblings(side.source)) {
    const std::string name = path.substr(path.rfind('/') + 1);
    if (!is_usual_id_name(name) || path == own_ids) continue;
    try {
      const auto array = open_named(side.source, path);
      if (array->size() == side.size() && squeezed(array->shape()).size() <= 1)
        columns.push_back(array_ids(array, name));
    } catch (const Error&) {
      continue;  // nobody asked for it, and what cannot be read as labels holds no ids
    }
  }
  return columns;
}

SideColumns array_columns(const InputSide& side, const InputOptions& options) {
  std::vector<std::string> names = options.id;
  std::erase_if(names, [&](const std::string& name) { return !has_array(side.source, name); });
  const std::optional<std::string> own = array_id_name(side.source);
  if (own && names.empty()) names.push_back(*own);
  SideColumns columns;
  for (const std::string& name : names) {
    const IdColumn& ids = columns.ids.emplace_back(array_ids(open_named(side.source, name), name));
    if (ids.size == side.size()) continue;
    throw Error(fmt::format("{} has {} ids, but {} has {} items", ids.description, ids.size,
                            side.array->description(), side.size()));
  }
  // An index of plain numbers may be just the one that AnnData makes up.
  if (options.id.empty() && (!own || columns.ids.front().profile.plain))
    columns.others = sibling_ids(side, own);
  return columns;
}

}  // namespace

bool same_files(const Source& left, const Source& right) {
  return std::ranges::equal(left.files, right.files, [](const auto& a, const auto& b) {
    std::error_code ignored;
    return a == b || std::filesystem::equivalent(a, b, ignored);
  });
}

std::vector<InputSide> open_sides(const std::vector<Source>& sources, const InputOptions& options,
                                  std::vector<std::string>& notes, const Execution& execution) {
  std::vector<InputSide> sides;
  std::vector<std::unique_ptr<LabelColumn>> arrays = open_arrays(sources);
  for (const Source& source : sources) {
    if (source.format != Format::text) {
      sides.push_back({.source = source, .array = std::move(arrays[sides.size()])});
      continue;
    }
    const std::vector<std::string> names = names_for(source, sources, options);
    const auto twin =
        std::ranges::find_if(sides, [&](const InputSide& side) { return same_files(side.source, source); });
    const auto table =
        twin != sides.end() ? twin->table : std::make_shared<TextTable>(source.files, names, execution);
    // Until it is known whether there is a header, a number can only be a column's number.
    table->set_header(table->layout().holds_name);
    const std::vector<std::size_t> taken = find_columns(*table, names);
    const auto named = source.name ? std::optional(named_column(*table, *source.name)) : std::nullopt;
    if (!header_is_known(*table)) table->set_header(true);
    sides.push_back({source, table, named ? *named : only_label_column(table, taken, execution)});
  }
  HeaderSettler(sides, options, execution).settle(notes);
  for (InputSide& side : sides) {
    if (!side.table) continue;
    if (side.source.name) side.column = named_column(*side.table, *side.source.name);
    if (options.header != false || !side.table->names().empty()) check_later_headers(*side.table, execution);
  }
  return sides;
}

std::vector<std::size_t> columns_in_use(const InputSide& side, std::span<const InputSide> sides) {
  std::vector<std::size_t> columns;
  for (const InputSide& other : sides) {
    if (other.table == side.table) columns.push_back(other.column);
  }
  return columns;
}

SideColumns other_columns(const InputSide& side, std::span<const InputSide> sides,
                          const InputOptions& options) {
  if (!side.table) return array_columns(side, options);
  SideColumns columns;
  for (const std::size_t column : find_columns(*side.table, options.id))
    columns.ids.push_back(table_ids(side.table, column));
  const std::vector<std::size_t> in_use = columns_in_use(side, sides);
  for (std::size_t column = 0; columns.ids.empty() && column < side.table->columns(); ++column) {
    if (std::ranges::count(in_use, column) == 0) columns.others.push_back(table_ids(side.table, column));
  }
  return columns;
}

}  // namespace clustcmp
