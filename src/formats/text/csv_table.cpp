#include "formats/text/csv_table.hpp"

#include <fmt/format.h>

#include <charconv>
#include <ostream>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/csv_text.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "formats/files/output_file.hpp"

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
    marked ? append_csv_text(field, labels.text(cluster), true) : append_csv_label(field, labels, cluster);
    if (field.find('\0') != std::string::npos) {
      throw Error(
          fmt::format("cannot write {}: a label holds a zero byte; save the table as .h5", path.string()));
    }
    fields.append(field += ',');
  }
  return fields;
}

void write_csv(std::ostream& out, const Matrix<Count>& counts, const Labels& rows, const Labels& columns) {
  constexpr std::size_t longest_count = 21;
  Buffer<char> lines(1 << 18);
  char* end = lines.data();
  const auto flush = [&](std::size_t room) {
    out.write(lines.data(), end - lines.data());
    lines.resize(std::max(lines.size(), room));
    end = lines.data();
  };
  out << "reference,candidate,count\n";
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

}  // namespace

void save_csv_table(const fs::path& path, const Table& table, const Labels& reference,
                    const Labels& candidate) {
  write_file(path, [&](std::ostream& out) {
    write_csv(out, table.counts(), csv_fields(reference, path), csv_fields(candidate, path));
  });
}

}  // namespace clustcmp
