#include "clustcmp/core/labels/label_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/label_coder.hpp"
#include "core/labels/look_alikes.hpp"
#include "core/labels/singletons.hpp"

namespace clustcmp {
namespace {

template <class Label, class LabelOf>
std::optional<ClusterId> search(ClusterId size, Label label, LabelOf label_of) {
  ClusterId low = 0;
  for (ClusterId high = size; low < high;) {
    const ClusterId middle = std::midpoint(low, high);
    if (label_of(middle) < label) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < size && label_of(low) == label ? std::optional(low) : std::nullopt;
}

/// What a label that a user typed may be, the likeliest first. A boolean is 0 or 1 in an array, and a word in
/// text.
std::vector<std::string_view> spellings_of(std::string_view typed) {
  using Words = std::array<std::string_view, 4>;
  std::vector spellings{typed, trim_spaces(typed)};
  for (const Words& words : {Words{"false", "False", "FALSE", "0"}, Words{"true", "True", "TRUE", "1"}}) {
    if (typed != words.back() && std::ranges::count(words, typed) > 0)
      spellings.insert(spellings.end(), words.begin(), words.end());
  }
  return spellings;
}

std::optional<ClusterId> find_label(const Labels& labels, std::string_view typed) {
  const auto text_of = [&](ClusterId cluster) { return labels.text(cluster); };
  const auto number_of = [&](ClusterId cluster) { return labels.number(cluster); };
  for (const std::string_view spelling : spellings_of(typed)) {
    const auto value = labels.is_text() ? std::nullopt : parse_whole_number(spelling);
    if (!labels.is_text() && !value) continue;
    if (const auto cluster =
            value ? search(labels.named(), *value, number_of) : search(labels.named(), spelling, text_of))
      return cluster;
  }
  return std::nullopt;
}

constexpr std::array<std::string_view, 2> side_names{"reference", "candidate"};

/// Ascending.
std::vector<ClusterId> find_labels(const Labels& labels, std::span<const std::string> typed) {
  std::set<ClusterId> clusters;
  for (const std::string& label : typed) {
    if (const auto cluster = find_label(labels, label)) clusters.insert(*cluster);
  }
  return {clusters.begin(), clusters.end()};
}

/// Takes the `taken` clusters, which ascend, out of the order. They are dropped, or else put last.
DecodedKeys without(const Labels& labels, std::span<const ClusterId> taken, bool are_dropped) {
  DecodedKeys side{labels.empty_like(), {Buffer<ClusterId>(labels.size(), no_cluster)}};
  const auto keep = [&](ClusterId cluster) {
    side.labels.append(labels, cluster);
    side.clusters.places[cluster] = side.clusters.size++;
  };
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    if (!std::ranges::binary_search(taken, cluster)) keep(cluster);
  }
  if (!are_dropped) std::ranges::for_each(taken, keep);
  return side;
}

Count items_in(const Matrix<Count>& counts) {
  const MatrixArrays<Count>& cells = counts.arrays();
  return std::reduce(cells.narrow.begin(), cells.narrow.end(),
                     std::reduce(cells.weights.begin(), cells.weights.end()),
                     [](Count left, Count right) { return left + right; });
}

class RuleApplier {
 public:
  RuleApplier(LabelledCounts counts, const std::array<SideRules, 2>& rules, const Wording& wording,
              const Execution& execution)
      : rules_(rules), wording_(wording), execution_(execution), ruled_{std::move(counts)} {}

  RuledCounts apply() && {
    // Dropping the last word of one side, or an NA among its numbers, may drop the last word of the other.
    do drop_ignored();
    while (read_by_value(0) || read_by_value(1));
    std::array singletons{find(0, &LabelRules::singletons), find(1, &LabelRules::singletons)};
    for (const std::size_t side : {0, 1}) {
      if (rules_[side].takes_notes) note_labels(side);
    }
    if (rules_[0].takes_notes) note_minus_one(singletons);
    for (const std::size_t side : {0, 1}) {
      if (has_unnamed(side) && !rules_[side].keeps_unlabelled)
        singletons[side].push_back(labels(side).named());
    }
    if (singletons[0].empty() && singletons[1].empty()) return std::move(ruled_);
    regroup_as(without(labels(0), singletons[0], false), without(labels(1), singletons[1], false));
    ruled_.counts = split_singletons(ruled_.counts, labels(0).size() - singletons[0].size(),
                                     labels(1).size() - singletons[1].size());
    return std::move(ruled_);
  }

 private:
  using Rule = std::vector<std::string> LabelRules::*;

  [[nodiscard]] const Labels& labels(std::size_t side) const {
    return side == 0 ? ruled_.counts.reference : ruled_.counts.candidate;
  }

  [[nodiscard]] bool has_unnamed(std::size_t side) const {
    return labels(side).named() < labels(side).size();
  }

  [[nodiscard]] std::string option(std::size_t side, Rule rule) const {
    return fmt::format("{}-{}", rule == &LabelRules::ignore ? "ignore" : "singletons", side_names[side]);
  }

  std::vector<ClusterId> find(std::size_t side, Rule rule) {
    for (const std::string& typed : rules_[side].labels.*rule) {
      if (find_label(labels(side), typed)) found_.insert(&typed);
    }
    return find_labels(labels(side), rules_[side].labels.*rule);
  }

  void regroup_as(DecodedKeys rows, DecodedKeys columns) {
    if (rules_[0].keeps_unlabelled) keep_dropped(rows);
    ruled_.counts =
        label_counts(std::move(ruled_.counts.counts), std::move(rows), std::move(columns), execution_);
  }

  [[nodiscard]] Count compared_items() const {
    Count items = items_in(ruled_.counts.counts);
    if (rules_[0].keeps_unlabelled && has_unnamed(0))
      ruled_.counts.counts.row(labels(0).named()).for_each([&](ClusterId /*column*/, Count count) {
        items -= count;
      });
    return items;
  }

  void drop_ignored() {
    const std::array ignored{find(0, &LabelRules::ignore), find(1, &LabelRules::ignore)};
    if (ignored[0].empty() && ignored[1].empty()) return;
    for (const std::size_t side : {0, 1}) {
      for (const ClusterId cluster : find(side, &LabelRules::singletons)) {
        if (!std::ranges::binary_search(ignored[side], cluster)) continue;
        throw UsageError(fmt::format("{} and {} both name the label '{}'; choose one",
                                     wording_.option(option(side, &LabelRules::ignore)),
                                     wording_.option(option(side, &LabelRules::singletons)),
                                     labels(side).name(cluster)));
      }
    }
    for (const std::size_t side : {0, 1}) {
      for (const ClusterId cluster : ignored[side])
        ruled_.ignored_labels[side].push_back(labels(side).name(cluster));
    }
    const Count before = compared_items();
    regroup_as(without(labels(0), ignored[0], true), without(labels(1), ignored[1], true));
    ruled_.ignored_items += before - compared_items();
  }

  /// True if some item's label on that side is neither a whole number nor missing.
  [[nodiscard]] bool has_word(std::size_t side, const MissingWords& missing) const {
    const Labels& texts = labels(side);
    std::vector<bool> seen(texts.size());
    bool found = false;
    for (ClusterId row = 0; row < ruled_.counts.counts.rows() && !found; ++row) {
      ruled_.counts.counts.row(row).for_each([&](ClusterId column, Count /*count*/) {
        const ClusterId cluster = side == 0 ? row : column;
        if (found || seen[cluster] || !texts.has_name(cluster)) return;
        seen[cluster] = true;
        found = !missing.is_whole_or_missing(texts.text(cluster));
      });
    }
    return found;
  }

  /// Returns false if the side stays as it is.
  bool read_by_value(std::size_t side) {
    const Labels& texts = labels(side);
    const std::optional<MissingWords>& missing = rules_[side].by_value_beside;
    if (!texts.is_text() || !missing || has_word(side, *missing)) return false;
    std::vector<std::pair<WholeNumber, ClusterId>> values;
    for (ClusterId cluster = 0; cluster < texts.size(); ++cluster) {
      if (const auto value = parse_whole_number(texts.text(cluster))) values.emplace_back(*value, cluster);
    }
    std::ranges::sort(values);
    Spellings& spellings = ruled_.spellings[side].emplace(Spellings{Labels(), Labels::of_text()});
    ClusterMap map{Buffer<ClusterId>(texts.size(), no_cluster)};
    for (const auto& [value, cluster] : values) {
      if (map.size == 0 || spellings.numbers.number(map.size - 1) != value) {
        spellings.numbers.append(value);
        spellings.texts.append(texts, cluster);
        ++map.size;
      }
      map.places[cluster] = map.size - 1;
    }
    std::array sides{DecodedKeys{spellings.numbers, std::move(map)}, without(labels(1 - side), {}, true)};
    if (has_unnamed(side)) {
      sides[0].labels.append_unnamed();
      sides[0].clusters.places.back() = sides[0].clusters.size++;
    }
    regroup_as(std::move(sides[side]), std::move(sides[1 - side]));
    return true;
  }

  void note_labels(std::size_t side) {
    for (const Rule rule : {&LabelRules::ignore, &LabelRules::singletons}) {
      for (const std::string& typed : rules_[side].labels.*rule) {
        if (found_.contains(&typed)) continue;
        ruled_.notes.push_back(fmt::format("{} names the label '{}', which never occurs",
                                           wording_.option(option(side, rule)), typed));
      }
    }
    if (const auto twins = find_look_alikes(labels(side))) {
      ruled_.notes.push_back(fmt::format("the {} labels '{}' and '{}' differ only in {}, and stay apart",
                                         side_names[side], labels(side).text(twins->first),
                                         labels(side).text(twins->second), twins->difference));
    }
  }

  void note_minus_one(const std::array<std::vector<ClusterId>, 2>& singletons) {
    std::vector<std::string> ignoring;
    std::vector<std::string> splitting;
    for (const std::size_t side : {0, 1}) {
      const auto cluster = find_label(labels(side), "-1");
      if (!cluster || std::ranges::binary_search(singletons[side], *cluster)) continue;
      ignoring.push_back(wording_.with_value(option(side, &LabelRules::ignore), "-1"));
      splitting.push_back(wording_.with_value(option(side, &LabelRules::singletons), "-1"));
    }
    if (ignoring.empty()) return;
    ruled_.notes.push_back(
        fmt::format("the label -1 counts as one cluster; if it marks noise, give {}, or {}",
                    fmt::join(ignoring, " "), fmt::join(splitting, " ")));
  }

  const std::array<SideRules, 2>& rules_;
  const Wording& wording_;
  const Execution& execution_;
  RuledCounts ruled_;
  std::set<const std::string*> found_;  // the typed labels that occur
};

}  // namespace

Labels Spellings::respell(const Labels& labels) const {
  Labels spelled = Labels::of_text();
  for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
    if (!labels.has_name(cluster)) {
      spelled.append_unnamed();
      continue;
    }
    const WholeNumber number = labels.number(cluster);
    const auto number_of = [&](ClusterId place) { return numbers.number(place); };
    spelled.append(texts.text(search(numbers.size(), number, number_of).value()));
  }
  return spelled;
}

bool Spellings::any_zero_padded() const {
  for (ClusterId place = 0; place < texts.size(); ++place) {
    if (is_zero_padded(texts.text(place))) return true;
  }
  return false;
}

std::vector<bool> clusters_labelled(const Labels& labels, std::string_view typed) {
  std::vector<bool> found(labels.size());
  for (const std::string_view spelling : spellings_of(typed)) {
    const std::optional<WholeNumber> value = parse_whole_number(spelling);
    for (ClusterId cluster = 0; cluster < labels.size(); ++cluster) {
      found[cluster] = labels.has_name(cluster) && (labels.is_text() ? labels.text(cluster) == spelling
                                                                     : labels.number(cluster) == value);
    }
    if (std::ranges::find(found, true) != found.end()) break;
  }
  return found;
}

RuledCounts apply_rules(LabelledCounts counts, const std::array<SideRules, 2>& rules, const Wording& wording,
                        const Execution& execution) {
  return RuleApplier(std::move(counts), rules, wording, execution).apply();
}

}  // namespace clustcmp
