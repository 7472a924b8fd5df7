#include "plan/choose_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "columns/excerpt.hpp"
#include "formats/names.hpp"
#include "plan/header.hpp"
#include "plan/labels.hpp"

namespace clustcmp {
namespace {

class Chooser {
 public:
  Chooser(Survey& survey, const OpenSources& sources, std::span<const OpenSource> candidates,
          const InputOptions& options, Plan& plan)
      : survey_(survey), sources_(sources), candidates_(candidates), options_(options), plan_(plan) {}

  /// A header is judged by the labels below it, and then changes what names mean. So columns are chosen
  /// twice.
  ChosenColumns choose() {
    std::vector<std::size_t> stores{sources_.reference.store, candidates_.front().store};
    for (const auto& other : sources_.extras) {
      if (other) stores.push_back(other->store);
    }
    if (sources_.features) stores.push_back(sources_.features->store);
    std::ranges::sort(stores);
    stores.erase(std::unique(stores.begin(), stores.end()), stores.end());
    if (sources_.purpose == Purpose::matrix) settle_for_name(sources_.reference);
    for (const OpenSource& source : candidates_) settle_for_name(source);
    if (sources_.features) settle_for_name(*sources_.features);
    std::vector<std::size_t> open = stores;
    std::erase_if(open, [&](std::size_t store) { return !survey_.store(store).may_lack_header(); });
    if (!open.empty()) settle_headers(open, choose_all());

    for (const std::size_t store : stores) {
      const std::vector<FirstLine> lines = survey_.store(store).first_lines();
      if (lines.size() > 1 && options_.header != false)
        check_later_files(lines, survey_.facts(store), options_.wording);
    }
    return choose_all();
  }

 private:
  [[nodiscard]] bool is_glob_name(const OpenSource& source) const {
    return source.name && is_glob(*source.name) && !survey_.store(source.store).find(*source.name);
  }

  void settle(std::size_t store, bool is_header) {
    survey_.settle_header(store, is_header);
    plan_.headers.emplace_back(store, is_header);
  }

  /// A glob that matches no column's number can only mean headers.
  void settle_for_name(const OpenSource& source) {
    const Store& store = survey_.store(source.store);
    if (!store.may_lack_header() || !is_glob_name(source)) return;
    const auto matches = [&](const Field& field) {
      return matches_glob(source.name.value_or(""), field.name);
    };
    if (std::ranges::none_of(store.fields(), matches)) settle(source.store, options_.header.value_or(true));
  }

  ChosenColumns choose_all() {
    survey_.release_all();
    const bool has_many = sources_.purpose != Purpose::compare;
    // The columns that are named are taken first, so that a guess passes over them.
    if (sources_.reference.name && sources_.purpose != Purpose::matrix)
      survey_.take(choose_once(sources_.reference));
    for (const std::optional<OpenSource>& source : sources_.extras) {
      if (source && source->name) survey_.take(choose_once(*source));
    }
    for (const OpenSource& source : candidates_) {
      if (source.name && !has_many) survey_.take(choose_once(source));
    }
    std::vector<ChosenColumn> reference_matches;
    if (sources_.purpose == Purpose::matrix && is_glob_name(sources_.reference))
      expand(sources_.reference, reference_matches);
    plan_.notes.clear();
    ChosenColumns chosen{reference_matches.empty() ? choose_once(sources_.reference)
                                                   : reference_matches.front()};
    for (const extra::Kind kind : extra::all) {
      if (const std::optional<OpenSource>& source = sources_.extras[kind])
        chosen.extras[kind] = choose_once(*source);
    }
    for (const OpenSource& source : candidates_) {
      if (has_many && is_glob_name(source)) {
        expand(source, chosen.candidates);
      } else {
        chosen.candidates.push_back(choose_once(source));
      }
    }
    for (const ChosenColumn& column : reference_matches) survey_.take(column);
    survey_.take(chosen.reference);
    for (const std::optional<ChosenColumn>& column : chosen.extras) {
      if (column) survey_.take(*column);
    }
    for (const ChosenColumn& column : chosen.candidates) survey_.take(column);
    return chosen;
  }

  /// A guess at the labels stands, whatever becomes of the first line.
  ChosenColumn choose_once(const OpenSource& source) {
    if (source.name || !survey_.store(source.store).is_table()) return choose_column(survey_, source);
    if (!guessed_.contains(source.store)) guessed_[source.store] = choose_column(survey_, source).field.key;
    const std::vector<Field> fields = survey_.store(source.store).fields();
    return {source, *std::ranges::find(fields, guessed_[source.store], &Field::key)};
  }

  void expand(const OpenSource& source, std::vector<ChosenColumn>& columns) {
    const Store& store = survey_.store(source.store);
    const std::string name = source.name.value_or("");
    const std::string glob = name.substr(!store.is_table() && name.starts_with('/') ? 1 : 0);
    const std::string path = source.argument.substr(0, source.argument.size() - glob.size());
    const std::vector<Field> fields = survey_.free_fields(source.store);
    const std::vector<ColumnFacts> facts = store.is_table() && glob.starts_with('*')
                                               ? survey_.facts(source.store, fields)
                                               : std::vector<ColumnFacts>();
    const std::string first_key = facts.empty() ? "" : store.fields().front().key;
    const std::size_t before = columns.size();
    std::vector<std::string> names;
    for (const Field& field : fields) {
      names.push_back(field.name);
      if (!matches_glob(glob, field.name)) continue;
      const ColumnFacts* column = facts.empty() ? nullptr : &facts[names.size() - 1];
      const GlobMatch match =
          column != nullptr ? judge_match(*column, field.key == first_key) : GlobMatch::candidate;
      if (match == GlobMatch::candidate)
        columns.push_back({{path + field.name, source.store, field.name}, field});
      if (match == GlobMatch::likely_ids)
        plan_.notes.push_back(column->description() +
                              " is taken for ids, as its values differ; name it to make it a candidate");
    }
    if (columns.size() == before)
      throw Error(fmt::format("{} matches no candidate among: {}", source.argument, list_choices(names)));
  }

  [[nodiscard]] Lengths lengths_of(std::size_t place, const Field& field) const {
    const Store& store = survey_.store(place);
    const std::uint64_t rows = store.column(field.key, ReadAs::cells)->size();
    if (!store.may_lack_header()) return {rows, rows};
    return {rows, rows + std::ranges::count_if(store.first_lines(),
                                               [](const FirstLine& line) { return !line.row; })};
  }

  void settle_headers(const std::vector<std::size_t>& stores, const ChosenColumns& chosen) {
    std::map<std::size_t, Top> tops;
    for (const std::size_t store : stores)
      tops[store] = judge_top(survey_.facts(store), survey_.taken(store));
    const auto has_clear_top = [&](std::size_t store) {
      return !tops.contains(store) || is_clear(tops[store]);
    };
    std::map<std::size_t, bool> answers;
    for (const auto& [store, top] : tops) {
      const ChosenColumn& other =
          store == chosen.reference.source.store ? chosen.candidates[0] : chosen.reference;
      const std::size_t place = other.source.store;
      const std::vector<FirstLine> lines = survey_.store(place).first_lines();
      Partner partner{lengths_of(place, other.field), place != store && !lines.empty(),
                      !has_clear_top(place)};
      if (tops.contains(place) && tops[place] != Top::header) partner.first_line = lines[0].cells;
      if (tops.contains(place) && tops[place] == Top::header && !options_.header)
        partner.lengths.without_header = partner.lengths.with_header;
      answers[store] = decide(store, top, other, partner);
    }
    for (const auto& [store, is_header] : answers) settle(store, is_header);
  }

  bool decide(std::size_t store, Top top, const ChosenColumn& other, Partner partner) {
    const std::vector<ColumnFacts> facts = survey_.facts(store);
    const Lengths lengths = lengths_of(store, facts.front().field);
    // The option is about labels, so a file of features keeps its own answer.
    if (options_.header && !(is_clear(top) && survey_.taken(store).empty()))
      return follow_option(*options_.header, top, lengths, partner);
    if (is_clear(top)) return top == Top::header;

    SideFacts ids;
    if (other.source.store != store) ids = survey_.side(other, partner.lengths.with_header);
    std::erase_if(ids.others, [](const ColumnFacts& column) { return !column.profile().most_differ(); });
    partner.ids = ids.named.empty() ? ids.others : ids.named;
    top = judge_by_partner(top, facts, survey_.taken(store), lengths, partner);
    if (top != Top::unclear) return top == Top::header;
    const FirstLine line = survey_.store(store).first_lines().front();
    throw Error(fmt::format("{}: the first line, {}, may be a header or an item; give {} or {}", line.file,
                            line_excerpt(line), options_.wording.flag("header"),
                            options_.wording.flag("no-header")));
  }

  Survey& survey_;
  const OpenSources& sources_;
  std::span<const OpenSource> candidates_;
  const InputOptions& options_;
  Plan& plan_;
  std::map<std::size_t, std::string> guessed_;  // the key of a table's labels
};

}  // namespace

ChosenColumn choose_column(Survey& survey, const OpenSource& source) {
  const Store& store = survey.store(source.store);
  if (source.name) {
    if (const std::optional<Field> field = store.find(*source.name)) return {source, *field};
    throw Error(store.choice_message(source.name));
  }
  if (const std::vector<Field> fields = store.fields(); fields.size() == 1) return {source, fields.front()};
  if (!store.is_table()) throw Error(store.choice_message(std::nullopt));
  const std::vector<ColumnFacts> columns =
      label_columns(survey.facts(source.store, survey.free_fields(source.store)));
  if (columns.size() == 1) return {source, columns.front().field};
  std::string message = store.choice_message(std::nullopt);
  if (columns.size() == 2 && columns[0].profile().repeat && columns[1].profile().repeat) {
    message += fmt::format(". Neither holds ids, as {} is repeated in one and {} is repeated in the other",
                           excerpt(columns[0].profile().repeat.value_or("")),
                           excerpt(columns[1].profile().repeat.value_or("")));
  }
  throw Error(message);
}

ChosenColumns choose_columns(Survey& survey, const OpenSources& sources,
                             std::span<const OpenSource> candidates, const InputOptions& options,
                             Plan& plan) {
  return Chooser(survey, sources, candidates, options, plan).choose();
}

}  // namespace clustcmp
