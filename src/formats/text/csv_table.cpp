#include "formats/text/csv_table.hpp"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <charconv>
#include <ostream>
#include <utility>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/csv_text.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "formats/files/output_file.hpp"
#include "formats/saved_table.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

/// True for text that would be trimmed or read as numbers, unless it is marked.
bool needs_marks(const Labels& labels) {
  bool all_numbers = true;
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    const std::string_view text = labels.text(cluster);
    if (trim_spaces(text) != text) return true;
    all_numbers = all_numbers && (parse_whole_number(text) || is_missing_word(text));
  }
  return all_numbers;
}

/// Each cluster's CSV field, with the comma after it.
Labels csv_fields(const Labels& labels, const fs::path& path) {
  const bool marked = labels.is_text() && needs_marks(labels);
  Labels fields = Labels::of_text();
  std::string field;
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    field.clear();
    if (marked) {
      append_csv_text(field, labels.text(cluster), true);
    } else {
      append_csv_label(field, labels, cluster);
    }
    if (field.find('\0') != std::string::npos) {
      throw Error(
          fmt::format("cannot write {}: a label holds a zero byte; save the table as .h5", path.string()));
    }
    fields.append(field += ',');
  }
  return fields;
}

void write_csv(std::ostream& out, const Matrix<Count>& counts, const Labels& rows, const Labels& columns) {
  constexpr std::size_t longest_count = 21;  // with its line end
  constexpr std::size_t buffer_bytes = 1 << 18;
  Buffer<char> lines(buffer_bytes);
  char* end = lines.data();
  const auto flush = [&](std::size_t room) {
    out.write(lines.data(), end - lines.data());
    lines.resize(std::max(lines.size(), room));
    end = lines.data();
  };
  out << fmt::format("{}\n", fmt::join(saved_columns, ","));
  for (ClusterId row = 0; row < counts.rows() && out; ++row) {
    const std::string_view reference = rows.text(row);
    counts.row(row).for_each([&](ClusterId column, Count count) {
      const std::string_view candidate = columns.text(column);
      const std::size_t room = reference.size() + candidate.size() + longest_count;
      if (room > static_cast<std::size_t>(lines.data() + lines.size() - end)) flush(room);
      end = std::ranges::copy(candidate, std::ranges::copy(reference, end).out).out;
      end = std::to_chars(end, end + longest_count, count).ptr;
      *end++ = '\n';
    });
  }
  flush(0);
}

void append_cell(std::string& line, const SheetColumn& column, std::size_t row) {
  const std::uint64_t word = column.words[row];
  const auto append = [&](auto number) {
    std::array<char, 32> digits;
    line.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  };
  if (column.is_filled[row] == 0) return;
  if (column.type == SheetColumn::Type::text) return append_csv_text(line, column.text(row));
  if (column.type == SheetColumn::Type::real) return append(std::bit_cast<double>(word));
  if (column.type == SheetColumn::Type::integer) return append(static_cast<Key>(word));
  append(word);
}

}  // namespace

void write_csv_sheet(const fs::path& path, const Sheet& sheet) {
  write_file(path, [&](std::ostream& out) {
    std::string lines;
    bool has_header = false;
    const auto add_line = [&](const SheetBatch& batch, auto append) {
      for (const SheetColumn& column : batch) {
        append(column);
        lines += ',';
      }
      lines.back() = '\n';
    };
    sheet([&](const SheetBatch& batch) {
      lines.clear();
      if (!std::exchange(has_header, true))
        add_line(batch, [&](const SheetColumn& column) { append_csv_text(lines, column.name); });
      for (std::size_t row = 0; row < batch.front().words.size(); ++row)
        add_line(batch, [&](const SheetColumn& column) { append_cell(lines, column, row); });
      out << lines;
    });
  });
}

void save_csv_table(const fs::path& path, const Table& table, const Labels& reference,
                    const Labels& candidate) {
  write_file(path, [&](std::ostream& out) {
    write_csv(out, table.counts(), csv_fields(reference, path), csv_fields(candidate, path));
  });
}

}  // namespace clustcmp
