#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "io/excerpt.hpp"
#include "io/features/feature_rows.hpp"
#include "io/text/text_table.hpp"

namespace clustcmp {
namespace {

/// NaN for a missing value. Spreadsheets that put semicolons between columns write decimal commas.
std::optional<double> parse_feature(std::string_view text, const TextTable& table) {
  std::string with_point;
  if (table.layout().dialect.separator == ';' && text.find(',') != std::string_view::npos) {
    std::ranges::replace(with_point = text, ',', '.');
    text = with_point;
  }
  const std::string_view number = text.substr(text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, failure] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (failure == std::errc() && end == number.data() + number.size()) return value;
  return is_missing_word(text) ? std::optional<double>(NAN) : std::nullopt;
}

double feature_at(const TextTable& table, std::string_view text, std::uint64_t row, std::size_t column) {
  if (const auto number = parse_feature(text, table)) return *number;
  throw Error(fmt::format("{}, row {}: {} is not a number; correct it, or choose the features as FILE:GLOB",
                          table.description(column), row + 1, excerpt(text)));
}

}  // namespace

FeatureRows table_features(const std::shared_ptr<const TextTable>& table,
                           const std::vector<std::size_t>& columns) {
  const auto read = [table, columns](std::uint64_t first, std::span<double> values) {
    auto value = values.begin();
    table->read(first, values.size() / columns.size(),
                [&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t row) {
                  for (std::size_t line = begin; line < end; ++line, ++row) {
                    for (const std::size_t column : columns)
                      *value++ = feature_at(*table, cells.text(line, column), row, column);
                  }
                });
  };
  return {table->description(), table->rows(), columns.size(), [read] { return FeatureRows::Reader(read); }};
}

std::vector<std::size_t> numeric_columns(const TextTable& table) {
  std::vector<std::int64_t> lead_of_numbers(table.columns());
  table.read_sample([&](const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t /*row*/) {
    for (std::size_t line = begin; line < end; ++line) {
      for (std::size_t column = 0; column < table.columns(); ++column) {
        const auto number = parse_feature(cells.text(line, column), table);
        if (!number || !std::isnan(*number)) lead_of_numbers[column] += number ? 1 : -1;
      }
    }
  });
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    if (lead_of_numbers[column] > 0) columns.push_back(column);
  }
  return columns;
}

}  // namespace clustcmp
