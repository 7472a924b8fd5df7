#include "formats/saved_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/format.hpp"
#include "formats/names.hpp"

namespace clustcmp {
namespace {

namespace fs = std::filesystem;

/// The length of the start of `labels` that ascends. Only singleton clusters can come after it.
ClusterId ascending_start(const Labels& labels) {
  ClusterId end = std::min(1U, labels.named());
  while (end < labels.named() && (labels.is_text() ? labels.text(end - 1) < labels.text(end)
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
  const WholeNumber last = kept == 0 ? -1 : labels.number(kept - 1);
  if (last + (labels.size() - kept) > UINT64_MAX) return with_numbered_texts(labels, 0);
  Labels fresh;
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    fresh.append(cluster < kept ? labels.number(cluster) : last + 1 + (cluster - kept));
  }
  return fresh;
}

const Format& saving_format(const fs::path& path) {
  std::vector<std::string_view> choices;
  for (const Format& format : all_formats()) {
    for (const std::string_view extension : format.table_extensions) {
      if (same_name(path.extension().native(), extension)) return format;
    }
    if (!format.table_extensions.empty()) choices.push_back(format.table_extensions.front());
  }
  std::ranges::sort(choices);
  throw UsageError(fmt::format("cannot tell in which format to save {}; end its name in {}", path.string(),
                               fmt::join(choices, " or ")));
}

}  // namespace

bool are_saved_columns(std::span<const Field> fields) {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    const bool is_saved = std::ranges::any_of(saved_columns, std::bind_front(same_name, field.name));
    if (is_saved || !field.is_index) names.push_back(field.name);
  }
  return std::ranges::is_permutation(names, saved_columns, same_name);
}

bool Store::is_saved_table() const { return are_saved_columns(fields()); }

void check_table_name(const fs::path& path) { std::ignore = saving_format(path); }

void save_table(const Table& table, const fs::path& path) {
  saving_format(path).save_table(path, table, distinct_labels(table.reference()),
                                 distinct_labels(table.candidate()));
}

}  // namespace clustcmp
