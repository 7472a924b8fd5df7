#include "plan/features.hpp"

#include <fmt/format.h>

#include <set>

#include "columns/excerpt.hpp"
#include "formats/names.hpp"
#include "plan/choose_columns.hpp"
#include "plan/positions.hpp"
#include "plan/stored_order.hpp"

namespace clustcmp {
namespace {

/// A table's numeric columns that match `glob`, less those of labels and ids.
std::vector<Field> feature_fields(Survey& survey, const std::string& glob, const PlannedFeatures& features,
                                  const std::array<ChosenColumn, 2>& sides, const Plan& plan) {
  std::set<std::string> joined_on;
  for (const std::optional<PlannedJoin>& join : {plan.join, features.rows.join}) {
    for (const IdColumns& ids : join ? std::vector{join->left, join->right} : std::vector<IdColumns>()) {
      if (ids.store == features.store) joined_on.insert(ids.keys.begin(), ids.keys.end());
    }
  }
  std::vector<Field> fields;
  for (const ColumnFacts& column : survey.facts(features.store, survey.free_fields(features.store))) {
    const Field& field = column.field;
    const Profile& profile = column.profile();
    const bool is_named_as_labels =
        field.header && (field.name == sides[0].source.name || field.name == sides[1].source.name);
    const bool holds_ids =
        !profile.fractional && profile.all_differ() &&
        (profile.numbers_its_rows || is_usual_id_name(column.header()) || joined_on.contains(field.key));
    const bool is_free = !field.is_index && !is_named_as_labels && !holds_ids;
    if (is_free && profile.numbers > profile.words && matches_glob(glob, field.name)) fields.push_back(field);
  }
  return fields;
}

}  // namespace

PlannedFeatures plan_features(Survey& survey, const OpenSource& source,
                              const std::array<ChosenColumn, 2>& sides, const InputOptions& options,
                              Plan& plan) {
  const Store& store = survey.store(source.store);
  const std::string glob = source.name.value_or("*");
  const bool has_glob = store.is_table() && is_glob(glob) && !store.find(glob);
  const ChosenColumn column =
      has_glob ? ChosenColumn{source, store.fields().front()} : choose_column(survey, source);
  const std::uint64_t rows = survey.column(column, ReadAs::cells)->shape().front();

  PlannedFeatures features{source.store, {column.field.key}, source.argument};
  const bool is_apart = source.store != sides[0].source.store && source.store != sides[1].source.store;
  features.rows.follows_candidate = !is_apart && source.store != sides[0].source.store;
  for (std::size_t side = 0; is_apart && side < sides.size() && !features.rows.join; ++side) {
    const SideFacts labels = survey.side(sides[side], plan.items[side]);
    const SideFacts own = survey.side(column, rows);
    const IdChoice ids = choose_ids(labels, own, options);
    if (ids.is_join()) {
      features.rows = {side == 1, planned_join(labels, own, ids, options)};
    } else if (!options.by_position && rows == labels.size) {
      check_positions(labels, own, ids, options.wording);
    }
  }
  features.fits_either_side = is_apart && !features.rows.join;
  if (const std::size_t side = features.rows.follows_candidate ? 1 : 0;
      !features.rows.join && rows != plan.items[side]) {
    throw Error(fmt::format("{} has {} rows of features, but {} has {} items; they need a row each",
                            source.argument, rows, sides[side].source.argument, plan.items[side]));
  }
  if (features.fits_either_side && !options.by_position) {
    for (const ChosenColumn& part : {column, sides[0]})
      check_not_partitioned(part.field, survey.side(part, rows), options.wording);
  }
  if (!has_glob) return features;

  features.keys.clear();
  std::vector<std::string> names;
  for (const Field& field : feature_fields(survey, glob, features, sides, plan)) {
    features.keys.push_back(field.key);
    names.push_back(field.name);
  }
  if (names.empty())
    throw Error(source.argument + " has no numeric column, apart from labels and ids, to take as features");
  plan.notes.push_back(
      fmt::format("the features are these columns of {}: {}", store.description(), list_choices(names)));
  return features;
}

}  // namespace clustcmp
