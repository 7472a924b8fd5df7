#include "clustcmp/io/save_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/csv_text.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/io/output_file.hpp"
#include "io/hdf5/table_writer.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

/// The length of the start of `labels` that ascends. Only singleton clusters can come after it.
ClusterId ascending_start(const Labels& labels) {
  ClusterId end = 1;
  while (end < labels.size() && (labels.is_text() ? labels.text(end - 1) < labels.text(end)
                                                  : labels.number(end - 1) < labels.number(end))) {
    ++end;
  }
  return end;
}

/// Text that orders the clusters from `kept` on by their place, behind all earlier ones.
Labels with_numbered_texts(const Labels& labels, ClusterId kept) {
  const std::string last = kept == 0 ? "" : labels.name(kept - 1);
  const std::string stem = last < "~" ? "~" : last + "~";
  const std::size_t digits = std::to_string(labels.size()).size();
  Labels fresh = Labels::of_text();
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    const std::string name = labels.name(cluster);
    fresh.append(cluster < kept ? name : fmt::format("{}{:0{}}~{}", stem, cluster - kept, digits, name));
  }
  return fresh;
}

/// Labels that all differ and keep the clusters in their order, on which the pairings' ties depend.
Labels distinct_labels(const Labels& labels) {
  const ClusterId kept = ascending_start(labels);
  if (kept == labels.size()) return labels;
  if (labels.is_text()) return with_numbered_texts(labels, kept);
  const WholeNumber last = labels.number(kept - 1);
  if (last + (labels.size() - kept) > UINT64_MAX) return with_numbered_texts(labels, 0);
  Labels fresh;
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    fresh.append(cluster < kept ? labels.number(cluster) : last + 1 + (cluster - kept));
  }
  return fresh;
}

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

void check_table_name(const fs::path& path) {
  if (path.extension() == ".csv" || path.extension() == ".h5" || path.extension() == ".hdf5") return;
  throw UsageError(
      fmt::format("cannot tell in which format to save {}; end its name in .csv or .h5", path.string()));
}

void save_table(const Table& table, const fs::path& path) {
  check_table_name(path);
  const Labels reference = distinct_labels(table.reference());
  const Labels candidate = distinct_labels(table.candidate());
  if (path.extension() != ".csv") return hdf5::write_table(path, table, reference, candidate);
  write_file(path, [&](std::ostream& out) {
    write_csv(out, table.counts(), csv_fields(reference, path), csv_fields(candidate, path));
  });
}

}  // namespace clustcmp
