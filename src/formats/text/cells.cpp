#include "formats/text/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text/field_kernels.hpp"

namespace clustcmp {
namespace {

bool are_blank(std::span<const RawField> fields) { return std::ranges::all_of(fields, &RawField::is_blank); }

bool fits(std::span<const RawField> fields, const Dialect& dialect) {
  return fields.size() >= dialect.columns && are_blank(fields.subspan(dialect.columns));
}

/// Below the top of a file, a line that starts with # is a row if it can be one.
bool is_comment(std::string_view line, const Dialect& dialect, std::vector<RawField>& fields) {
  if (dialect.columns == 1) return line.starts_with("# ");
  return line.starts_with('#') &&
         split_record(line.substr(0, line_length(line)), dialect.separator, fields) && !fits(fields, dialect);
}

std::string misfit(std::size_t fields, const Dialect& dialect) {
  return fmt::format("it has {} {} where the table has {}; {}", fields, fields == 1 ? "field" : "fields",
                     dialect.columns,
                     fields < dialect.columns ? "write an empty field for a missing value"
                                              : "put quotes around a value that holds the separator");
}

}  // namespace

std::span<char> Cells::prepare(std::size_t size) {
  size_ = size;
  bytes_.resize(size + 1 + field_step);
  std::fill(bytes_.data() + size, bytes_.data() + bytes_.size(), ' ');
  return {bytes_.data(), size};
}

std::optional<SplitStop> Cells::split(const Dialect& dialect, bool is_known_regular) {
  if (size_ > 0 && bytes_[size_ - 1] != '\n') bytes_[size_++] = '\n';
  columns_ = dialect.columns;
  starts_.resize(1 + size_ + field_step);
  starts_[0] = 0;
  is_regular_ = split_in_place(dialect, is_known_regular);
  return is_regular_ ? std::nullopt : rewrite(dialect);
}

/// The fast way, for text in which every line is a row with all its cells.
bool Cells::split_in_place(const Dialect& dialect, bool is_known_regular) {
  const auto found = find_fields(bytes_.data(), size_, dialect.separator, &starts_[1]);
  if (!found || found->fields != found->lines * columns_) return false;
  rows_ = found->lines;
  if (is_known_regular) return true;
  for (std::size_t row = 0; row < rows_; ++row) {
    const std::uint32_t start = starts_[row * columns_];
    if (row > 0 && bytes_[start - 1] != '\n') return false;
    const unsigned char first = bytes_[start + (bytes_[start] == '"' ? 1 : 0)];
    // Comments and empty rows start with #, a quote, a blank or the separator.
    const bool is_doubtful =
        first <= '#' || static_cast<char>(first) == dialect.separator || dialect.separator == ' ';
    if (is_doubtful && needs_rewriting(row, dialect.separator)) return false;
  }
  return true;
}

bool Cells::needs_rewriting(std::size_t row, Separator separator) const {
  if (columns_ == 1) return raw(row, 0).starts_with("# ");
  for (std::size_t column = 0; column < columns_; ++column) {
    if (separator == ' ' && without_blanks(raw(row, column)).empty()) return true;
    if (separator != ' ' && !text(row, column).empty()) return false;
  }
  return separator != ' ' || text(row, 0).empty();
}

/// The careful way: writes the rows anew, in the form that the fast way finds.
std::optional<SplitStop> Cells::rewrite(const Dialect& dialect) {
  const std::string_view source(bytes_.data(), size_);
  std::string cells;
  std::vector<RawField> fields;
  std::optional<SplitStop> stop;
  const std::size_t first_nul = source.find('\0');
  std::size_t written = 0;
  rows_ = 0;
  for (std::size_t offset = 0; offset < size_;) {
    const std::string_view rest = source.substr(offset);
    const bool comment = is_comment(rest, dialect, fields);
    const auto length = comment ? line_length(rest) : split_record(rest, dialect.separator, fields);
    const bool is_row = !comment && (columns_ == 1 || !are_blank(fields));
    if (!length) {
      stop = {offset, "a quote is not closed; write a quote inside a quoted value twice", true};
    } else if (offset + *length > first_nul) {
      stop = {offset, nul_problem};
    } else if (is_row && !fits(fields, dialect)) {
      stop = {offset, misfit(fields.size(), dialect)};
    }
    if (stop || !length) break;
    offset += *length;
    if (!is_row) continue;
    for (const RawField& field : std::span(fields).first(columns_)) {
      const bool wrap = field.quoted || field.raw.starts_with('"');
      if (wrap) cells += '"';
      field.append_to(cells);
      cells += wrap ? "\"\n" : "\n";
      starts_[++written] = cells.size();
    }
    ++rows_;
  }
  std::ranges::copy(cells, prepare(cells.size()).begin());
  return stop;
}

}  // namespace clustcmp
