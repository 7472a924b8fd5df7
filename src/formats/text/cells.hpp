#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "formats/text/record.hpp"

namespace clustcmp {

struct Dialect {
  Separator separator = no_separator;
  std::size_t columns = 1;
};

/// Why text could be split only up to `offset`.
struct SplitStop {
  std::size_t offset = 0;
  std::string problem;
  bool in_quotes = false;  // more text may close them
};

/// Some lines of a table, split into rows of cells.
class Cells {
 public:
  /// Room for the text, which the caller writes before split().
  [[nodiscard]] std::span<char> prepare(std::size_t size);

  /// Splits the text. Comments are left out, and so are empty rows if there are several columns.
  /// `is_known_regular`, from an earlier split of the same text, saves checking each row again.
  std::optional<SplitStop> split(const Dialect& dialect, bool is_known_regular = false);

  /// True if every line was a row with all its cells.
  [[nodiscard]] bool is_regular() const { return is_regular_; }

  [[nodiscard]] std::size_t rows() const { return rows_; }

  /// A cell without quotes or surrounding blanks.
  [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const {
    std::string_view cell = raw(row, column);
    const auto is_ordinary = [](unsigned char byte) { return byte > '"'; };
    if (cell.ends_with('\r')) cell.remove_suffix(1);
    if (cell.starts_with('"') && cell.size() > 1 && cell.back() == '"')
      cell = {cell.data() + 1, cell.size() - 2};
    if (!cell.empty() && is_ordinary(cell.front()) && is_ordinary(cell.back())) return cell;
    return trim_spaces(untrimmed_text(row, column));
  }

  /// A cell without quotes, but with all the spaces between them.
  [[nodiscard]] std::string_view untrimmed_text(std::size_t row, std::size_t column) const {
    const std::string_view cell = without_blanks(raw(row, column));
    return cell.starts_with('"') ? cell.substr(1, cell.size() - 2) : cell;
  }

  [[nodiscard]] bool is_quoted(std::size_t row, std::size_t column) const {
    return raw(row, column).starts_with('"');
  }

  /// A cell with any quotes and blanks. Eight bytes can be read at its start, however short it is.
  [[nodiscard]] std::string_view raw(std::size_t row, std::size_t column) const {
    const std::uint32_t* start = &starts_[row * columns_ + column];
    return {bytes_.data() + start[0], start[1] - start[0] - 1};
  }

 private:
  static std::string_view without_blanks(std::string_view cell) {
    const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; };
    while (!cell.empty() && is_blank(cell.front())) cell.remove_prefix(1);
    while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
    return cell;
  }

  bool split_in_place(const Dialect& dialect, bool is_known_regular);
  [[nodiscard]] bool needs_rewriting(std::size_t row, Separator separator) const;
  std::optional<SplitStop> rewrite(const Dialect& dialect);

  Buffer<char> bytes_;  // each cell and one byte after it, then padding
  std::size_t size_ = 0;
  Buffer<std::uint32_t> starts_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 1;
  bool is_regular_ = false;
};

}  // namespace clustcmp
