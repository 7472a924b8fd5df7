#include "plan/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "columns/scan.hpp"
#include "plan/by_file.hpp"
#include "plan/choose_columns.hpp"
#include "plan/features.hpp"
#include "plan/labels.hpp"
#include "plan/positions.hpp"
#include "plan/stored_order.hpp"

namespace clustcmp {
namespace {

/// Lines up the columns that were chosen, and checks that they are what they are taken for.
class Planner {
 public:
  Planner(Survey& survey, const ChosenColumn& reference, const InputOptions& options, const Crew& crew,
          Plan plan)
      : survey_(survey), reference_(reference), options_(options), crew_(crew), plan_(std::move(plan)) {}

  Plan plan(std::span<const ChosenColumn> candidates, Extras<ChosenColumn> extras,
            const OpenSources& sources) && {
    std::optional<ChosenColumn>& counts = extras[extra::counts];
    const ChosenColumn& candidate = candidates.front();
    check_ids_exist(candidate);
    plan_.reference = labels(std::span(&reference_, 1)).front();
    plan_.candidates = labels(candidates);
    plan_.reference.is_in_memory = sources.files[reference_.source.store].empty();
    for (PlannedColumn& planned : plan_.candidates)
      planned.is_in_memory = sources.files[planned.store].empty();
    plan_.items = {size(reference_), size(candidate)};
    if (options_.by_file) plan_.files = paired_files(reference_, candidate, sources, false);
    if (!options_.stack && !options_.by_file)
      check_not_image_sets(*survey_.column(reference_), *survey_.column(candidate), options_.wording);
    note_if_missing_is_unused();
    take_saved_counts(candidate, counts);
    plan_.is_one_table = are_one_table(reference_, candidate);
    if (plan_.is_one_table) check_one_table(candidate, counts.has_value());
    plan_.join = line_up(reference_, candidate, true);
    if (options_.by_file && !plan_.join) plan_.files = paired_files(reference_, candidate, sources, true);
    if (options_.names_items && !plan_.join) find_shown_ids(candidate);
    for (const extra::Kind kind : extra::all) {
      if (const std::optional<ChosenColumn>& column = extras[kind])
        add_extra(kind, *column, candidate, sources);
    }
    if (sources.features)
      plan_.features = plan_features(survey_, *sources.features, {reference_, candidate}, options_, plan_);
    return std::move(plan_);
  }

 private:
  [[nodiscard]] std::uint64_t size(const ChosenColumn& column) const {
    return survey_.column(column, ReadAs::cells)->size();
  }

  void check_ids_exist(const ChosenColumn& candidate) const {
    const Store& left = survey_.store(reference_.source.store);
    const Store& right = survey_.store(candidate.source.store);
    for (const std::string& name : options_.id) {
      if (left.find(name) || right.find(name)) continue;
      throw Error(fmt::format("{} names the column '{}', which neither {} nor {} has",
                              options_.wording.option("id"), name, left.description(), right.description()));
    }
  }

  void note_if_missing_is_unused() {
    const auto is_bare = [](const PlannedColumn& column) { return column.has_bare_words; };
    if (!options_.missing.words().empty() && !is_bare(plan_.reference) &&
        std::ranges::none_of(plan_.candidates, is_bare)) {
      plan_.notes.push_back(
          fmt::format("{} is for the bare words of text files, and for words among numbers; {} and {} leave "
                      "out any label",
                      options_.wording.option("missing"), options_.wording.option("ignore-reference"),
                      options_.wording.option("ignore-candidate")));
    }
  }

  /// A saved table brings its own counts, unless others are given.
  void take_saved_counts(const ChosenColumn& candidate, std::optional<ChosenColumn>& counts) {
    for (const ChosenColumn* side : {&reference_, &candidate}) {
      if (!survey_.store(side->source.store).is_saved_table()) continue;
      plan_.is_saved_table = true;
      if (options_.names_items)
        throw Error(side->source.argument + " is a saved table, which has no items to list or to locate");
      if (!counts)
        survey_.take(
            counts.emplace(choose_column(survey_, {side->source.argument, side->source.store, "count"})));
    }
  }

  void check_one_table(const ChosenColumn& candidate, bool has_counts) {
    const std::size_t place = candidate.source.store;
    check_one_id(survey_.facts(place, survey_.named_ids(place)), options_.wording);
    const Store& store = survey_.store(place);
    if (has_counts || reference_.source.name != "reference" || candidate.source.name != "candidate" ||
        !store.find("count"))
      return;
    throw Error(fmt::format(
        "{} has the columns of a saved table, and more; name its column count with {} if each line stands "
        "for so many items, or else rename that column",
        store.description(), options_.wording.option("counts")));
  }

  /// The columns are in one store.
  std::vector<PlannedColumn> labels(std::span<const ChosenColumn> columns) {
    const std::size_t place = columns.front().source.store;
    const Store& store = survey_.store(place);
    std::vector<PlannedColumn> planned;
    std::vector<Field> bare;
    for (const ChosenColumn& column : columns) {
      if (!column.field.is_slice) {
        const ColumnPtr array = survey_.column(column);
        crew_.ranks.on_root([&] { check_holds_labels(*array); });
      }
      planned.push_back(
          {place, column.field.key, column.source.argument, store.has_bare_words(column.field.key)});
      if (planned.back().has_bare_words && !options_.missing.are_given()) bare.push_back(column.field);
    }
    for (const ColumnFacts& column : survey_.facts(place, bare)) {
      if (!na_may_be_a_code(column)) continue;
      throw Error(fmt::format(
          "{} has NA among other two-letter codes; give {} if it is one of them, or {} if it is no label",
          column.description(), options_.wording.with_text("missing", ""),
          options_.wording.with_text("missing", "NA")));
    }
    return planned;
  }

  /// Arrays in one file are too, if they have the same index.
  [[nodiscard]] bool are_one_table(const ChosenColumn& left, const ChosenColumn& right) const {
    if (left.source.store != right.source.store) return false;
    const Store& store = survey_.store(left.source.store);
    return store.is_table() || have_one_index(store, left.field, right.field);
  }

  /// A join, or else nothing once it is checked that the two line up by position.
  std::optional<PlannedJoin> line_up(const ChosenColumn& left, const ChosenColumn& right, bool are_sides) {
    std::array<SideFacts, 2> sides;
    if (!(are_sides ? plan_.is_one_table : are_one_table(left, right)))
      sides = {survey_.side(left, size(left)), survey_.side(right, size(right))};
    if (!options_.by_position) check_axes(survey_, left, right, options_.wording);
    const bool has_same_ids =
        left.source.store == right.source.store &&
        std::ranges::equal(sides[0].others, sides[1].others, {}, &ColumnFacts::column, &ColumnFacts::column);
    if (has_same_ids) {
      check_lengths(left, right);
      return std::nullopt;
    }
    const IdChoice ids = choose_ids(sides[0], sides[1], options_);
    if (ids.is_join()) return planned_join(sides[0], sides[1], ids, options_);
    const auto numbers_lines = [](const ColumnFacts& column) { return column.profile().numbers_its_rows; };
    if (are_sides && !options_.id.empty() && std::ranges::none_of(sides[0].named, numbers_lines) &&
        std::ranges::none_of(sides[1].named, numbers_lines)) {
      throw Error(fmt::format("{} needs ids on both sides, or row numbers on one, but {} or {} has none",
                              options_.wording.option("id"), sides[0].description, sides[1].description));
    }
    if (!are_sides || !options_.by_file) check_lengths(left, right);  // those are checked file by file
    if (size(left) != size(right)) return std::nullopt;
    if (!options_.by_position) {
      check_not_partitioned(left.field, sides[0], options_.wording);
      check_not_partitioned(right.field, sides[1], options_.wording);
      check_positions(sides[0], sides[1], ids, options_.wording);
    }
    std::vector<std::string> unused;
    for (const SideFacts& side : sides) {
      if (const auto column = unused_ids(side); column && !ids.is_numbered) unused.push_back(*column);
    }
    if (are_sides && !unused.empty())
      plan_.notes.push_back(fmt::format("items are lined up by position, so the ids in {} went unused",
                                        fmt::join(unused, " and ")));
    return std::nullopt;
  }

  /// What may explain a text file's length.
  [[nodiscard]] std::string length_hint(const ChosenColumn& side, std::uint64_t other_size) const {
    const Store& store = survey_.store(side.source.store);
    if (store.first_lines().empty()) return "";
    std::atomic<std::uint64_t> empty = 0;
    if (store.fields().size() == 1) {
      const ColumnPtr cells = survey_.column(side, ReadAs::cells);
      crew_.ranks.all_or_none([&] {
        scan_texts(*cells, share_of(*cells, crew_.ranks), crew_.execution,
                   [&](std::uint64_t /*row*/, Texts texts) { empty += std::ranges::count(texts, ""); });
      });
      empty = crew_.ranks.all_sum(empty);
    }
    if (empty > 0) {
      return fmt::format("; {} has {} empty {} between labels, and each is an item with a missing label",
                         store.description(), empty.load(), empty == 1 ? "line" : "lines");
    }
    if (size(side) != other_size + 1 || side.field.header) return "";
    return fmt::format("; if the first line of {} is a header, give {}", store.description(),
                       options_.wording.flag("header"));
  }

  void check_lengths(const ChosenColumn& left, const ChosenColumn& right) const {
    const ColumnPtr a = survey_.column(left, ReadAs::cells);
    const ColumnPtr b = survey_.column(right, ReadAs::cells);
    const std::array shapes{squeezed(a->shape()), squeezed(b->shape())};
    if (shapes[0].size() > 1 && shapes[1].size() > 1 && shapes[0] != shapes[1]) {
      throw Error(
          fmt::format("{} has the shape {}, but {} has the shape {}; they must agree unless one is flat",
                      a->description(), shape_text(a->shape()), b->description(), shape_text(b->shape())));
    }
    if (a->size() == b->size()) return;
    throw Error(fmt::format("{} has {} items, but {} has {}, and by position the lengths must agree{}{}",
                            a->description(), a->size(), b->description(), b->size(),
                            length_hint(left, b->size()), length_hint(right, a->size())));
  }

  [[nodiscard]] PlannedFiles paired_files(const ChosenColumn& left, const ChosenColumn& right,
                                          const OpenSources& sources, bool by_position) const {
    return pair_files({survey_.column(left), survey_.column(right)},
                      {sources.files[left.source.store], sources.files[right.source.store]}, by_position,
                      options_.wording);
  }

  void find_shown_ids(const ChosenColumn& candidate) {
    for (const ChosenColumn* side : {&reference_, &candidate}) {
      if (plan_.shown_ids.keys.empty())
        plan_.shown_ids = {side->source.store, naming_ids(survey_.side(*side, size(*side)))};
    }
  }

  /// It goes with the candidate if it is in that file alone, and otherwise with the reference. One with ids
  /// of its own also speaks for the items that only the candidate has.
  void add_extra(extra::Kind kind, const ChosenColumn& column, const ChosenColumn& candidate,
                 const OpenSources& sources) {
    const PlannedColumn planned =
        kind == extra::groups ? labels(std::span(&column, 1)).front()
                              : PlannedColumn{column.source.store, column.field.key, column.source.argument};
    const bool follows_candidate =
        column.source.store == candidate.source.store && column.source.store != reference_.source.store;
    const ChosenColumn& side = follows_candidate ? candidate : reference_;
    const bool is_by_file = options_.by_file && sources.files[column.source.store].size() > 1;
    const std::vector<Shape> files =
        is_by_file ? paired_files(side, column, sources, false).shapes[1] : std::vector<Shape>();
    const std::optional<PlannedJoin> join = line_up(side, column, false);
    if (is_by_file && !join) std::ignore = paired_files(side, column, sources, true);
    plan_.extras.push_back({kind, planned, {follows_candidate, join}, files});
    if (kind != extra::counts && !follows_candidate && join && plan_.join &&
        (options_.all_items || options_.reference_sample)) {
      const Follower own{true, line_up(candidate, column, false)};
      plan_.extras.push_back({kind, planned, own, files});
    }
  }

  Survey& survey_;
  const ChosenColumn& reference_;
  const InputOptions& options_;
  Crew crew_;
  Plan plan_;
};

/// Candidates that go by position share a plan, so that one pass over the reference serves them all.
void merge_last(std::vector<Plan>& plans) {
  constexpr std::size_t most_candidates = 64;  // each keeps a file open for every thread
  if (plans.size() < 2) return;
  Plan& last = plans.back();
  Plan& before = plans[plans.size() - 2];
  const auto is_plain = [](const Plan& plan) {
    const auto follows_reference = [](const PlannedExtra& planned) {
      return !planned.rows.follows_candidate && !planned.rows.join;
    };
    return !plan.join && !plan.files && !plan.is_saved_table &&
           std::ranges::all_of(plan.extras, follows_reference);
  };
  const auto contradicts = [&](const auto& header) {
    return std::ranges::count(before.headers, std::pair(header.first, !header.second)) > 0;
  };
  if (!is_plain(last) || !is_plain(before) || last.is_one_table != before.is_one_table ||
      last.notes != before.notes || last.reference.key != before.reference.key ||
      std::ranges::any_of(last.headers, contradicts) ||
      before.candidates.size() + last.candidates.size() > most_candidates) {
    return;
  }
  before.headers.insert(before.headers.end(), last.headers.begin(), last.headers.end());
  before.candidates.insert(before.candidates.end(), last.candidates.begin(), last.candidates.end());
  plans.pop_back();
}

}  // namespace

std::vector<Plan> make_plans(const OpenSources& sources, const InputOptions& options, const Crew& crew) {
  if (sources.purpose == Purpose::matrix && sources.candidates.size() == 1 && !sources.reference.name) {
    OpenSources all = sources;
    all.candidates[0] = all.reference = {sources.reference.argument + ":*", sources.reference.store, "*"};
    return make_plans(all, options, crew);
  }
  std::vector<Plan> plans;
  for (std::span rest(sources.candidates); !rest.empty();) {
    const auto other =
        std::ranges::find_if(rest, [&](const OpenSource& source) { return source.store != rest[0].store; });
    const std::span together(rest.begin(), other);
    rest = rest.subspan(together.size());

    Survey survey(sources.stores, options, crew);
    Plan start;
    const ChosenColumns chosen = choose_columns(survey, sources, together, options, start);
    const std::size_t step = survey.store(together[0].store).is_table() ? chosen.candidates.size() : 1;
    for (std::size_t first = 0; first < chosen.candidates.size(); first += step) {
      plans.push_back(Planner(survey, chosen.reference, options, crew, start)
                          .plan(std::span(chosen.candidates).subspan(first, step), chosen.extras, sources));
      merge_last(plans);
    }
  }
  return plans;
}

}  // namespace clustcmp
