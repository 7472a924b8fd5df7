#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/text/blocks.hpp"
#include "io/text/layout.hpp"

namespace clustcmp {

/// The rows of one or more text files, joined end to end. Opening checks every line and notes where
/// blocks of rows start; after that any thread can read any rows, in memory that does not grow with them.
class TextTable {
 public:
  /// Gets the rows `begin` to `end` of `cells`, the first of which is the table's row `row`.
  using Visit =
      std::function<void(const Cells& cells, std::size_t begin, std::size_t end, std::uint64_t row)>;

  /// The first line of a file, be it a header or a row.
  struct Top {
    std::size_t block;
    TextBlock start;
    std::vector<std::string> line;
  };

  /// `names` are the headers or column numbers that will be asked for; they help to find the header.
  /// The first line is taken as the header if it holds one of them, and otherwise as data.
  TextTable(std::span<const std::filesystem::path> files, std::span<const std::string> names,
            const Execution& execution);
  TextTable(const TextTable&) = delete;
  TextTable& operator=(const TextTable&) = delete;

  /// The file, for messages.
  [[nodiscard]] std::string description() const;
  /// The file and a column of it.
  [[nodiscard]] std::string description(std::size_t column) const;
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] std::size_t columns() const { return layout_.dialect.columns; }
  [[nodiscard]] std::uint64_t rows() const { return row_starts_.back(); }
  [[nodiscard]] std::size_t mean_row_bytes() const;
  [[nodiscard]] const std::vector<Top>& tops() const { return tops_; }
  /// The first row from a file's top on, or rows() if there is none.
  [[nodiscard]] std::uint64_t first_row(const Top& top) const { return row_starts_[top.block]; }

  /// Says whether the first line is the header. If so, it is also left out where later files repeat it.
  void set_header(bool is_header);
  [[nodiscard]] bool first_line_is_header() const { return first_line_is_header_; }
  /// A name for each column, or none if there is no header.
  [[nodiscard]] const std::vector<std::string>& names() const;
  /// A column's header, or else its number from 1.
  [[nodiscard]] std::string name(std::size_t column) const;
  /// The column with this header or, failing that, this number. Throws Error if two have the header.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view name) const;

  /// Visits the rows in order. `visit` must not read a table itself.
  void read(std::uint64_t first, std::uint64_t count, const Visit& visit) const;
  /// Visits a few thousand rows from all over the table, or all if they are no more.
  void read_sample(const Visit& visit) const;
  /// True if `text` is a cell of some row, in these columns.
  [[nodiscard]] bool holds(std::string_view text, std::size_t first_column, std::size_t end_column,
                           const Execution& execution) const;
  /// True if `text` is in this column, other than in the first line of a file.
  [[nodiscard]] bool holds_below_tops(std::string_view text, std::size_t column,
                                      const Execution& execution) const;
  /// The first row of a block, from `row` on.
  [[nodiscard]] std::uint64_t next_block_start(std::uint64_t row) const;

 private:
  void add_file(const TextFile& file, std::uint64_t begin, const Execution& execution);
  [[nodiscard]] bool search(std::string_view text, std::size_t first_column, std::size_t end_column,
                            std::span<const std::size_t> skipped_rows, const Execution& execution) const;
  [[nodiscard]] const Cells& cells_of(std::size_t block) const;
  void load(std::size_t block, Cells& cells) const;

  std::deque<TextFile> files_;
  Layout layout_;
  std::vector<TextBlock> blocks_;
  std::vector<Top> tops_;
  std::vector<std::size_t> skipped_rows_;  // per block: 1 if it starts with a header
  std::vector<std::uint64_t> row_starts_;  // per block, and the number of rows
  std::vector<std::pair<std::size_t, Cells>> sample_;
  bool first_line_is_header_ = false;
  std::uint64_t serial_;  // tells tables apart in the threads' caches
};

}  // namespace clustcmp
