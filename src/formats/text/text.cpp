#include "formats/text/text.hpp"

#include <fmt/format.h>

#include "columns/excerpt.hpp"
#include "columns/text_reader.hpp"
#include "formats/names.hpp"
#include "formats/saved_table.hpp"
#include "formats/text/csv_table.hpp"
#include "formats/text/text_column.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

/// A field's key is its column's place, from 0.
class TextStore final : public Store {
 public:
  /// `has_header` is nothing until that is settled. `lists_option` is empty if it would not help.
  TextStore(const std::shared_ptr<const TextTable>& table, const ReadOptions& options, const Ranks& ranks,
            std::string lists_option, std::optional<bool> has_header)
      : table_(*table),
        layout_(table->index().layout),
        options_(options),
        ranks_(ranks),
        lists_option_(std::move(lists_option)),
        may_lack_header_(!has_header),
        headers_(has_header.value_or(true) ? layout_.first_line : layout_.header_above),
        rows_(std::make_shared<TextRows>(table, has_header.value_or(true))),
        is_saved_(columns() == saved_columns.size() && Store::is_saved_table()) {}

  std::string description() const override { return table_.description(); }
  bool is_table() const override { return true; }
  bool is_saved_table() const override { return is_saved_; }
  bool may_lack_header() const override { return may_lack_header_; }

  std::vector<Field> fields() const override {
    std::vector<Field> fields(columns());
    for (std::size_t column = 0; column < columns(); ++column) fields[column] = field(column);
    return fields;
  }

  /// While the first line may be data, a number can only be a column's number.
  std::optional<Field> find(const std::string& name) const override {
    const std::span<const std::string> headers(headers_.data(), may_lack_header_ ? 0 : headers_.size());
    const bool is_exact = std::ranges::count(headers, name) > 0;
    const auto matches = [&](std::string_view header) {
      return is_exact ? header == name : same_name(header, name);
    };
    if (std::ranges::count_if(headers, matches) > 1)
      throw Error(
          fmt::format("{} has several columns named '{}'; give the column's number", description(), name));
    if (const auto found = std::ranges::find_if(headers, matches); found != headers.end())
      return field(found - headers.begin());
    const Key number = plain_number(name);
    return number >= 1 && number <= static_cast<Key>(columns()) ? std::optional(field(number - 1))
                                                                : std::nullopt;
  }

  ColumnPtr column(const std::string& key, ReadAs use) const override {
    const std::size_t column = std::stoul(key);
    CellRules rules{use};
    if (use == ReadAs::labels && is_saved_)
      rules = {.use = use, .is_saved = true, .is_verbatim = is_marked(key)};
    if (use == ReadAs::labels && !is_saved_) rules.missing = &options_.missing;
    return text_column(rows_, column,
                       columns() == 1 ? description() : description() + ":" + field(column).name, rules);
  }

  std::string choice_message(const std::optional<std::string>& name) const override {
    std::vector<std::string> choices = headers_.empty() ? layout_.first_line : headers_;
    for (std::size_t column = 0; column < choices.size(); ++column)
      choices[column] = fmt::format("{} ({})", column + 1, excerpt(choices[column]));
    if (name)
      return fmt::format("{} has no column '{}'; its columns are {}", description(), *name,
                         list_choices(choices));
    const std::string as_lists = lists_option_.empty()
                                     ? ""
                                     : fmt::format("give {} if each line lists a cluster's members, or ",
                                                   options_.wording.flag(lists_option_));
    return fmt::format("{0} has {1} columns{2}; {3}choose one as {0}:NAME, by header or number: {4}",
                       description(), columns(),
                       rows_->size() == 0 ? ", in one line (write one value a line)" : "", as_lists,
                       list_choices(choices));
  }

  std::vector<FirstLine> first_lines() const override {
    std::vector<FirstLine> lines;
    for (const auto& [block, cells] : table_.index().tops) {
      const TextBlock& place = table_.index().blocks[block];
      const bool is_row = rows_->starts[block + 1] - rows_->starts[block] == place.rows;
      lines.push_back({table_.files().name(place.file), cells,
                       is_row ? std::optional(rows_->starts[block]) : std::nullopt});
    }
    return lines;
  }

  StorePtr with_header(bool is_header) const override {
    if (!is_header && layout_.unclear_title) {
      table_.files()
          .open(table_.index().blocks.front().file)
          .fail(*layout_.unclear_title, "it may be a title or an item; start a title with #, or give " +
                                            options_.wording.flag("no-header"));
    }
    return std::make_shared<TextStore>(rows_->table, options_, ranks_, lists_option_, is_header);
  }

  bool has_bare_words(const std::string& key) const override {
    const std::size_t last = table_.index().blocks.size() - 1;
    return !is_saved_ &&
           on_any_rank(ranks_, [&] { return is_own(last) && shows_bare_words(last, std::stoul(key)); });
  }

 private:
  [[nodiscard]] std::size_t columns() const { return layout_.dialect.columns; }

  [[nodiscard]] bool is_own(std::size_t block) const {
    const Range own = table_.index().held_blocks.value_or(ranks_.share(table_.index().blocks.size()));
    return own.begin <= block && block < own.end;
  }

  /// R puts every label in quotes, so that a bare NA is none of them.
  [[nodiscard]] bool shows_bare_words(std::size_t block, std::size_t column) const {
    const auto cache = table_.cache();
    const Cells& cells = cache->cells(block);
    bool all_missing = true;
    for (std::size_t row = cells.rows() > 1 ? 1 : 0; row < cells.rows(); ++row) {
      if (is_missing_word(cells.text(row, column))) continue;
      if (!cells.is_quoted(row, column)) return true;
      all_missing = false;
    }
    return all_missing;
  }

  /// pandas and R leave their index without a header, and pandas reads that back as "Unnamed: 0".
  [[nodiscard]] Field field(std::size_t column) const {
    const std::string number = std::to_string(column + 1);
    if (headers_.empty()) return {std::to_string(column), number};
    const std::string& header = headers_[column];
    return {std::to_string(column), header.empty() || may_lack_header_ ? number : header, header,
            column == 0 && columns() > 1 && (header.empty() || header == "Unnamed: 0")};
  }

  /// A saved side whose labels would not read back as they are has a mark on each.
  [[nodiscard]] bool is_marked(const std::string& key) const {
    const ColumnPtr cells = column(key, ReadAs::cells);
    const auto has_mark = [&](const TableIndex::Top& top) {
      const std::uint64_t row = rows_->starts[top.block];
      return is_own(top.block) && row < cells->size() && text_at(*cells, row).starts_with('\'');
    };
    return on_any_rank(ranks_, [&] { return std::ranges::any_of(table_.index().tops, has_mark); });
  }

  const TextTable& table_;
  const Layout& layout_;
  const ReadOptions& options_;
  const Ranks& ranks_;
  std::string lists_option_;
  bool may_lack_header_;
  const std::vector<std::string>& headers_;
  std::shared_ptr<const TextRows> rows_;
  bool is_saved_;
};

}  // namespace

StorePtr open_text_table(const Opening& opening, std::shared_ptr<const TextFiles> files) {
  const auto table = std::make_shared<const TextTable>(opening, std::move(files));
  const Layout& layout = table->index().layout;
  const bool is_known = layout.holds_name || !layout.header_above.empty();
  return std::make_shared<TextStore>(table, opening.options, opening.ranks,
                                     opening.names_a_column() ? "" : opening.lists_option,
                                     is_known ? std::optional(layout.holds_name) : std::nullopt);
}

Format text_format(StorePtr (*open)(const Opening&)) {
  return {.name = "text",
          .open = open,
          .table_extensions = {".csv"},
          .save_table = save_csv_table,
          .write_sheet = write_csv_sheet};
}

}  // namespace clustcmp
