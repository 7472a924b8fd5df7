#include "clustcmp/core/labels/label_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/table/matrix_builder.hpp"
#include "core/labels/look_alikes.hpp"

namespace clustcmp {
namespace {

template <class Label, class LabelOf>
std::optional<ClusterId> search(ClusterId size, Label label, LabelOf label_of) {
  ClusterId low = 0;
  for (ClusterId high = size; low < high;) {
    const ClusterId middle = std::midpoint(low, high);
    label_of(middle) < label ? low = middle + 1 : high = middle;
  }
  return low < size && label_of(low) == label ? std::optional(low) : std::nullopt;
}

std::optional<ClusterId> find_spelling(const Labels& labels, std::string_view typed) {
  if (labels.is_text()) {
    const auto text_of = [&](ClusterId cluster) { return labels.text(cluster); };
    const auto exact = search(labels.size(), typed, text_of);
    return exact ? exact : search(labels.size(), trim_spaces(typed), text_of);
  }
  const auto value = parse_whole_number(trim_spaces(typed));
  if (!value) return std::nullopt;
  return search(labels.size(), *value, [&](ClusterId cluster) { return labels.number(cluster); });
}

/// A boolean is 0 or 1 in an array, and a word in text.
std::optional<ClusterId> find_label(const Labels& labels, std::string_view typed) {
  using Spellings = std::array<std::string_view, 4>;
  if (const auto cluster = find_spelling(labels, typed)) return cluster;
  for (const Spellings& spellings :
       {Spellings{"false", "False", "FALSE", "0"}, Spellings{"true", "True", "TRUE", "1"}}) {
    if (typed == spellings.back() || std::ranges::count(spellings, typed) == 0) continue;
    for (const std::string_view spelling : spellings) {
      if (const auto cluster = find_spelling(labels, spelling)) return cluster;
    }
  }
  return std::nullopt;
}

/// One side's rules, with their labels looked up.
class RuledSide {
 public:
  RuledSide(std::string_view name, const Labels& labels, const LabelRules& rules,
            std::vector<std::string>& notes)
      : name_(name),
        labels_(labels),
        ignored_(find_all(rules.ignore, "ignore", notes)),
        singletons_(find_all(rules.singletons, "singletons", notes)) {
    for (const ClusterId cluster : singletons_) {
      if (!is_ignored(cluster)) continue;
      throw UsageError(fmt::format("--ignore-{0} and --singletons-{0} both name the label '{1}'; choose one",
                                   name, labels.name(cluster)));
    }
    if (const auto twins = find_look_alikes(labels)) {
      notes.push_back(fmt::format("the {} labels '{}' and '{}' differ only in {}, and stay apart", name,
                                  labels.text(twins->first), labels.text(twins->second), twins->difference));
    }
  }

  [[nodiscard]] bool has_rules() const { return !ignored_.empty() || !singletons_.empty(); }
  [[nodiscard]] bool is_ignored(ClusterId cluster) const {
    return std::ranges::binary_search(ignored_, cluster);
  }
  [[nodiscard]] bool is_kept(ClusterId cluster) const {
    return !is_ignored(cluster) && !std::ranges::binary_search(singletons_, cluster);
  }
  [[nodiscard]] ClusterId kept() const { return labels_.size() - ignored_.size() - singletons_.size(); }

  [[nodiscard]] bool keeps_minus_one() const {
    const auto cluster = find_label(labels_, "-1");
    return cluster && is_kept(*cluster);
  }

  /// Puts the kept clusters first and the singleton ones after them.
  [[nodiscard]] ClusterMap new_order() const {
    ClusterMap map{Buffer<ClusterId>(labels_.size(), no_cluster)};
    for (ClusterId cluster = 0; cluster < labels_.size(); ++cluster) {
      if (is_kept(cluster)) map.places[cluster] = map.size++;
    }
    for (const ClusterId cluster : singletons_) map.places[cluster] = map.size++;
    return map;
  }

  /// The kept labels, and then each singleton label once for each of its `items`.
  [[nodiscard]] Labels new_labels(std::span<const WholeNumber> items) const {
    Labels result = labels_.is_text() ? Labels::of_text() : Labels();
    const auto append = [&](ClusterId cluster) {
      labels_.is_text() ? result.append(labels_.text(cluster)) : result.append(labels_.number(cluster));
    };
    for (ClusterId cluster = 0; cluster < labels_.size(); ++cluster) {
      if (is_kept(cluster)) append(cluster);
    }
    for (std::size_t i = 0; i < singletons_.size(); ++i) {
      for (WholeNumber item = 0; item < items[i]; ++item) append(singletons_[i]);
    }
    return result;
  }

 private:
  std::vector<ClusterId> find_all(const std::vector<std::string>& typed, std::string_view rule,
                                  std::vector<std::string>& notes) const {
    std::vector<ClusterId> clusters;
    for (const std::string& label : typed) {
      if (const auto cluster = find_label(labels_, label)) {
        clusters.push_back(*cluster);
      } else {
        notes.push_back(fmt::format("--{}-{} names the label '{}', which never occurs", rule, name_, label));
      }
    }
    std::ranges::sort(clusters);
    clusters.erase(std::unique(clusters.begin(), clusters.end()), clusters.end());
    return clusters;
  }

  std::string_view name_;
  const Labels& labels_;
  std::vector<ClusterId> ignored_;     // ascending
  std::vector<ClusterId> singletons_;  // ascending
};

void note_minus_one(const RuledSide& reference, const RuledSide& candidate, std::vector<std::string>& notes) {
  std::vector<std::string_view> sides;
  if (reference.keeps_minus_one()) sides.emplace_back("reference");
  if (candidate.keeps_minus_one()) sides.emplace_back("candidate");
  if (sides.empty()) return;
  notes.push_back(fmt::format(
      "the label -1 counts as one cluster; if it marks noise, give --ignore-{} -1, or --singletons-{} -1",
      fmt::join(sides, " -1 --ignore-"), fmt::join(sides, " -1 --singletons-")));
}

/// The number of items in each of the last rows and columns, which hold the singleton labels.
struct SingletonItems {
  std::vector<WholeNumber> rows;
  std::vector<WholeNumber> columns;
};

SingletonItems count_singletons(const Matrix<Count>& counts, ClusterId kept_rows, ClusterId kept_columns) {
  SingletonItems items{std::vector<WholeNumber>(counts.rows() - kept_rows),
                       std::vector<WholeNumber>(counts.columns() - kept_columns)};
  for (ClusterId row = items.columns.empty() ? kept_rows : 0; row < counts.rows(); ++row) {
    counts.row(row).for_each([&](ClusterId column, Count count) {
      if (row >= kept_rows) items.rows[row - kept_rows] += count;
      if (column >= kept_columns) items.columns[column - kept_columns] += count;
    });
  }
  return items;
}

/// Where the clusters of each singleton label start, and last of all where they end.
std::vector<ClusterId> singleton_starts(ClusterId kept, std::span<const WholeNumber> items) {
  std::vector<ClusterId> starts{kept};
  for (const WholeNumber count : items)
    starts.push_back(checked_clusters(checked_items(starts.back() + count)));
  return starts;
}

/// Gives each item of the last rows a row of its own, and likewise for columns.
Matrix<Count> split_singletons(const Matrix<Count>& counts, const std::vector<ClusterId>& row_starts,
                               std::vector<ClusterId> next_column) {
  const ClusterId kept_rows = row_starts.front();
  const ClusterId kept_columns = next_column.front();
  MatrixBuilder builder(next_column.back());
  builder.reserve(row_starts.back(), 0, std::max(row_starts.back(), next_column.back()));
  std::vector<ClusterId> columns;
  std::vector<Count> weights;
  const auto end_row = [&] {
    builder.append({{}, columns, weights});
    columns.clear(), weights.clear();
  };
  for (ClusterId row = 0; row < counts.rows(); ++row) {
    counts.row(row).for_each([&](ClusterId column, Count count) {
      const Count weight = row < kept_rows && column < kept_columns ? count : 1;
      for (Count done = 0; done < count; done += weight) {
        columns.push_back(column < kept_columns ? column : next_column[column - kept_columns]++);
        weights.push_back(weight);
        if (row >= kept_rows) end_row();
      }
    });
    if (row < kept_rows) end_row();
  }
  return std::move(builder).finish();
}

}  // namespace

LabelledCounts apply_rules(LabelledCounts counts, const LabelRules& reference, const LabelRules& candidate,
                           std::vector<std::string>& notes, const Execution& execution) {
  const RuledSide rows("reference", counts.reference, reference, notes);
  const RuledSide columns("candidate", counts.candidate, candidate, notes);
  note_minus_one(rows, columns, notes);
  if (!rows.has_rules() && !columns.has_rules()) return counts;

  Matrix<Count> cells = regroup(std::move(counts.counts), rows.new_order(), columns.new_order(), execution);
  const SingletonItems items = count_singletons(cells, rows.kept(), columns.kept());
  if (!items.rows.empty() || !items.columns.empty()) {
    cells = split_singletons(cells, singleton_starts(rows.kept(), items.rows),
                             singleton_starts(columns.kept(), items.columns));
  }
  return {rows.new_labels(items.rows), columns.new_labels(items.columns), std::move(cells)};
}

}  // namespace clustcmp
