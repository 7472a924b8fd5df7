#include "papers/reproduce/classified_items.hpp"

#include <algorithm>
#include <map>

#include "clustcmp/core/base/error.hpp"
#include "io/features/feature_rows.hpp"
#include "io/text/label_choice.hpp"

namespace clustcmp {
namespace {

std::vector<std::int32_t> read_classes(const TextTable& table, std::size_t column) {
  std::vector<std::string> labels;
  table.read(0, table.rows(),
             [&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t /*row*/) {
               for (std::size_t line = begin; line < end; ++line)
                 labels.emplace_back(cells.text(line, column));
             });
  std::map<std::string_view, std::int32_t> numbers;
  for (const std::string& label : labels) numbers.try_emplace(label);
  std::int32_t next = 0;
  for (auto& [label, number] : numbers) number = next++;
  std::vector<std::int32_t> classes(labels.size());
  std::ranges::transform(labels, classes.begin(), [&](const std::string& label) { return numbers[label]; });
  return classes;
}

}  // namespace

ClassifiedItems read_classified_items(const std::filesystem::path& file, const std::string& class_column) {
  const auto table =
      std::make_shared<TextTable>(std::span(&file, 1), std::span(&class_column, 1), Execution());
  const std::size_t classes = named_column(*table, class_column);
  std::vector<std::size_t> columns = numeric_columns(*table);
  std::erase(columns, classes);
  if (columns.empty()) throw Error(file.string() + " has no numeric column to take as features");

  const FeatureRows rows = table_features(table, columns);
  Points features = Points::zeros(rows.size, rows.width);
  rows.reader()(0, features.values);
  for (std::size_t row = 0; row < rows.size; ++row) rows.check_finite(row, features.row(row));
  return {read_classes(*table, classes), std::move(features)};
}

}  // namespace clustcmp
