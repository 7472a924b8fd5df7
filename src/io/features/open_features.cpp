#include "io/features/open_features.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clustcmp/core/labels/number_text.hpp"
#include "io/array_source.hpp"
#include "io/excerpt.hpp"
#include "io/name_glob.hpp"
#include "io/text/label_choice.hpp"
#include "io/text/later_headers.hpp"

namespace clustcmp {
namespace {

using SharedRows = std::shared_ptr<const Rows>;

bool same_order(const SharedRows& left, const SharedRows& right) {
  if (left && right) return *left == *right;
  const SharedRows& rows = left ? left : right;
  return !rows || (std::ranges::is_sorted(*rows) && rows->back() + std::size_t{1} == rows->size());
}

/// 0, 1, 2, ..., after an empty cell if the index is written too.
bool is_pandas_header(std::span<const std::string> line) {
  Key next = 0;
  return std::ranges::all_of(line.subspan(line[0].empty() ? 1 : 0),
                             [&](const std::string& cell) { return plain_number(cell) == next++; });
}

class FeatureOpener {
 public:
  FeatureOpener(LinedUp& items, std::span<const InputSide> sides, std::vector<std::string> id_columns,
                const InputOptions& options, const Execution& execution)
      : items_(items),
        sides_(sides),
        id_columns_(std::move(id_columns)),
        options_(options),
        execution_(execution) {}

  void open(const Source& source) {
    const auto twin =
        std::ranges::find_if(sides_, [&](const InputSide& side) { return same_files(side.source, source); });
    own_.source = source;
    if (source.format == Format::text) {
      own_.table = twin != sides_.end() ? twin->table : open_table();
    } else {
      items_.features = array_features(source);
    }
    if (twin - sides_.begin() < 2) {
      follow(*twin, nullptr);
    } else {
      align();
    }
    if (own_.table) items_.features = table_features(own_.table, choose_columns());
  }

 private:
  [[nodiscard]] std::uint64_t size() const {
    return items_.features ? items_.features->size : own_.table->rows();
  }

  [[nodiscard]] std::shared_ptr<TextTable> open_table() const {
    auto table = std::make_shared<TextTable>(own_.source.files, options_.id, execution_);
    const Layout& layout = table->layout();
    const bool has_extra_line = is_pandas_header(layout.first_line) && table->rows() == sides_[0].size() + 1;
    table->set_header(layout.holds_name ||
                      (layout.header_above.empty() && (!layout.numeric_below.empty() || has_extra_line)));
    check_later_headers(*table, execution_);
    return table;
  }

  [[nodiscard]] SideColumns own_columns() const {
    if (own_.table) return other_columns(own_, sides_, options_);
    Source index{.files = own_.source.files, .format = own_.source.format};
    index.name = array_id_name(index);
    if (!index.name) return {};
    return {{array_ids(open_array(index), *index.name)}};
  }

  /// Features in a file of their own are joined with a side that has ids, or else go by position.
  void align() {
    std::vector<Aligner> aligners;
    aligners.reserve(2);
    for (const InputSide& side : sides_.first(2)) {
      Aligner& aligner =
          aligners.emplace_back(other_columns(side, sides_, options_), own_columns(), options_, execution_);
      if (const auto join = aligner.join(items_.notes)) {
        id_columns_.insert(id_columns_.end(), join->id_columns.begin(), join->id_columns.end());
        return follow(side, &join->right_rows);
      }
    }
    if (!same_order(items_.reference_rows, items_.candidate_rows)) {
      throw Error(own_.source.argument +
                  " has no ids, and the reference and the candidate list their items differently, so either "
                  "order may be "
                  "meant; give the features ids, or put them in one side's file");
    }
    follow(sides_[0], nullptr);
    std::vector<std::string> known_notes;
    for (const Aligner& aligner : aligners) aligner.check_positions(known_notes);
  }

  /// Takes the order of `side`. `joined`, unless null, has the features' row for each of its rows.
  void follow(const InputSide& side, const Rows* joined) {
    items_.feature_rows = &side == sides_.data() ? items_.reference_rows : items_.candidate_rows;
    if (joined == nullptr) {
      if (size() == side.size()) return;
      throw Error(fmt::format("{} has {} rows of features, but {} has {} items; they need a row each",
                              own_.source.argument, size(), side.source.argument, side.size()));
    }
    Rows rows = items_.feature_rows ? *items_.feature_rows : *joined;
    if (items_.feature_rows)
      std::ranges::transform(rows, rows.begin(), [&](std::uint32_t row) { return (*joined)[row]; });
    if (const auto lacking = std::ranges::count(rows, no_row); lacking > 0) {
      throw Error(fmt::format("{} lacks the ids of {} of the items compared; add their features",
                              own_.source.argument, lacking));
    }
    items_.feature_rows = std::make_shared<const Rows>(std::move(rows));
  }

  [[nodiscard]] bool holds_labels_or_ids(std::size_t column) const {
    const TextTable& table = *own_.table;
    const auto is_read = [&](const InputSide& side) {
      return side.table == own_.table ? side.column == column
                                      : side.source.name == table.name(column) && !table.names().empty();
    };
    const auto names_it = [&](const std::string& name) { return table.find_column(name) == column; };
    if (std::ranges::any_of(sides_, is_read) || std::ranges::any_of(options_.id, names_it)) return true;
    const IdColumn ids = table_ids(own_.table, column);
    if (ids.profile.fractional || !ids.profile.all_differ()) return false;
    return ids.profile.numbers_from || ids.header == "" || names_it("id") ||
           table.name(column).ends_with("_id") || std::ranges::count(id_columns_, ids.description) > 0;
  }

  [[nodiscard]] std::vector<std::size_t> choose_columns() {
    const TextTable& table = *own_.table;
    const std::string glob = own_.source.name.value_or("*");
    if (!is_name_glob(glob) || table.find_column(glob)) return {named_column(table, glob)};
    std::vector<std::size_t> columns;
    std::vector<std::string> names;
    for (const std::size_t column : numeric_columns(table)) {
      if (!matches_glob(glob, table.name(column)) || holds_labels_or_ids(column)) continue;
      columns.push_back(column);
      names.push_back(table.name(column));
    }
    if (columns.empty())
      throw Error(own_.source.argument +
                  " has no numeric column, apart from labels and ids, to take as features");
    items_.notes.push_back(
        fmt::format("the features are these columns of {}: {}", table.description(), list_choices(names)));
    return columns;
  }

  LinedUp& items_;
  std::span<const InputSide> sides_;
  std::vector<std::string> id_columns_;
  const InputOptions& options_;
  const Execution& execution_;
  InputSide own_;
};

}  // namespace

void add_features(LinedUp& items, std::span<const InputSide> sides, std::vector<std::string> id_columns,
                  const InputOptions& options, const Execution& execution) {
  FeatureOpener(items, sides, std::move(id_columns), options, execution)
      .open(find_source(options.features.value_or("")));
}

}  // namespace clustcmp
