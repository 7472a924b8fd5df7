#include "io/text/first_line.hpp"

#include <algorithm>

#include "io/text/head.hpp"

namespace clustcmp {
namespace {

bool contains(const IdColumn& column, std::string_view text, const Execution& execution) {
  return find_id(column, execution, [&](std::uint64_t /*row*/, std::string_view id) { return id == text; })
      .has_value();
}

class Judge {
 public:
  Judge(const std::shared_ptr<const TextTable>& table, std::span<const std::size_t> labels,
        const Execution& execution)
      : table_(table), line_(table->layout().first_line), labels_(labels), execution_(execution) {}

  [[nodiscard]] FirstLine judge() const {
    if (heads_ids() || heads_numbers()) return FirstLine::header;
    if (numbers_the_columns()) return judge_pandas_header();
    const auto is_value = [](const std::string& cell) { return is_number(cell) || is_missing_word(cell); };
    const auto is_label = [&](std::size_t column) { return line_[column].empty() || occurs_again(column); };
    return std::ranges::all_of(line_, is_value) || std::ranges::any_of(labels_, is_label) ? FirstLine::data
                                                                                          : FirstLine::unsure;
  }

  /// The first other column that looks like ids.
  template <class Test>
  [[nodiscard]] std::optional<std::size_t> find_ids(Test first_cell_passes) const {
    for (std::size_t column = 0; column < line_.size(); ++column) {
      if (std::ranges::count(labels_, column) > 0 || !first_cell_passes(line_[column])) continue;
      const Profile profile = table_ids(table_, column).profile;
      if (profile.most_differ() && profile.empty == 0) return column;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool heads_ids() const {
    return find_ids([](const std::string& cell) { return cell.empty() || is_usual_id_name(cell); })
        .has_value();
  }

  [[nodiscard]] bool heads_numbers() const {
    const std::vector<std::size_t>& columns = table_->layout().numeric_below;
    return std::ranges::any_of(columns,
                               [&](std::size_t column) { return columns.size() > 1 || !recurs(column); });
  }

  [[nodiscard]] bool numbers_the_columns() const {
    Key expected = 0;
    return std::ranges::all_of(line_,
                               [&](const std::string& cell) { return plain_number(cell) == expected++; });
  }

  [[nodiscard]] FirstLine judge_pandas_header() const {
    if (line_.size() > 1 && heads_names()) return FirstLine::header;
    const bool label_recurs =
        std::ranges::any_of(labels_, [&](std::size_t column) { return recurs(column); });
    return label_recurs ? FirstLine::data : FirstLine::data_or_pandas_header;
  }

  /// True if some column holds text, and the first line's number is not among it.
  [[nodiscard]] bool heads_names() const {
    for (std::size_t column = 0; column < line_.size(); ++column) {
      if (!table_ids(table_, column).profile.numeric && !recurs(column)) return true;
    }
    return false;
  }

  [[nodiscard]] bool recurs(std::size_t column) const {
    return table_->holds(line_[column], column, column + 1, execution_);
  }

  [[nodiscard]] bool occurs_again(std::size_t column) const {
    return std::ranges::count(line_, line_[column]) > 1 ||
           table_->holds(line_[column], 0, line_.size(), execution_);
  }

  const std::shared_ptr<const TextTable>& table_;
  const std::vector<std::string>& line_;
  std::span<const std::size_t> labels_;
  const Execution& execution_;
};

}  // namespace

FirstLine judge_first_line(const std::shared_ptr<const TextTable>& table, std::span<const std::size_t> labels,
                           const Execution& execution) {
  return Judge(table, labels, execution).judge();
}

FirstLine judge_by_ids(const std::shared_ptr<const TextTable>& table, std::span<const std::size_t> labels,
                       std::span<const IdColumn> ids, std::span<const std::string> undecided,
                       const Execution& execution) {
  const auto column =
      Judge(table, labels, execution).find_ids([](const std::string& /*cell*/) { return true; });
  if (!column || ids.empty()) return FirstLine::unsure;
  const std::string& id = table->layout().first_line[*column];
  if (std::ranges::any_of(ids, [&](const IdColumn& other) { return contains(other, id, execution); }))
    return FirstLine::data;
  const bool is_unlike_the_ids =
      std::ranges::none_of(id, is_digit) && table_ids(table, *column).profile.has_digit_in_each;
  return std::ranges::count(undecided, id) == 0 || is_unlike_the_ids ? FirstLine::header : FirstLine::unsure;
}

}  // namespace clustcmp
