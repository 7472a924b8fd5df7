#include "papers/reproduce/classified_items.hpp"

#include <algorithm>

#include "engine/open_sources.hpp"
#include "engine/sum_features.hpp"
#include "plan/choose_columns.hpp"

namespace clustcmp {
namespace {

std::vector<std::int32_t> read_classes(const Column& column) {
  TextList labels;
  TextReader(column).read({0, column.size()}, labels);
  std::vector<std::string_view> names = labels.views();
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::vector<std::int32_t> classes(column.size());
  std::ranges::transform(labels.views(), classes.begin(), [&](std::string_view label) {
    return std::ranges::lower_bound(names, label) - names.begin();
  });
  return classes;
}

}  // namespace

ClassifiedItems read_classified_items(const std::filesystem::path& file, const std::string& class_column) {
  const Source source{file.string(), class_column};
  const Request request{.reference = source, .candidates = {source}};
  InputFiles inputs;
  const Execution execution;
  const Ranks alone;
  const OpenSources sources = open_sources(request, {request.options, inputs, alone, execution});
  Survey survey(sources.stores, request.options, {alone, execution});
  const ChosenColumn classes = choose_column(survey, sources.reference);
  Features features{file.string()};
  for (const ColumnFacts& column : survey.facts(0)) {
    if (column.field.key != classes.field.key && column.profile().numbers > column.profile().words)
      features.columns.push_back(survey.store(0).column(column.field.key, ReadAs::reals));
  }
  if (features.columns.empty()) throw Error(file.string() + " has no numeric column to take as features");
  FeatureReader reader(features);
  const Points& points = reader.read({0, features.rows()});
  for (std::uint64_t row = 0; row < features.rows(); ++row) reader.check_finite(row);
  return {read_classes(*survey.column(classes, ReadAs::cells)), points};
}

}  // namespace clustcmp
