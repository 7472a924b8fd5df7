#include "report/tables.hpp"

#include <fmt/format.h>

#include "clustcmp/core/base/precise.hpp"
#include "clustcmp/core/indices/registry.hpp"
#include "report/figures.hpp"
#include "report/headline.hpp"
#include "report/markup.hpp"

namespace clustcmp {
namespace {

/// A column of the groups' table. The first one ranks them.
struct Ranking {
  std::string name;
  std::function<std::optional<double>(const Scores&)> of;
  bool lower_is_better = false;
};

std::vector<Ranking> rankings_of(const Scores& all) {
  std::vector<Ranking> rankings;
  for (const std::string_view name : {"f1", "panoptic_quality"}) {
    if (all.objects.empty()) break;
    rankings.push_back(
        {fmt::format("{}@{}", name, all.objects[0].iou), [name](const Scores& scores) {
           const auto shares = scores.objects[0].shares();
           return std::ranges::find(shares, name, &std::pair<std::string_view, double>::first)->second;
         }});
  }
  for (const std::string& name : indices_of_groups(names_of(all.indices)))
    rankings.push_back({index_title(name, all.in_bits),
                        [name](const Scores& scores) { return scores.index(name); },
                        find_index(name).lower_is_better()});
  return rankings;
}

}  // namespace

std::string left_out_sentences(const Result& result, char separator) {
  const LeftOut& left_out = result.left_out;
  if (left_out.total() == 0) return {};
  const auto scored = [&](Count lacking) {
    return percent(real(result.scores.items) /
                   (real(result.scores.items) + real(left_out.total() - lacking)));
  };
  return fmt::format("{} left out: {}.{}Scored {} of the reference and {} of the candidate.",
                     with_commas(left_out.total()), left_out.causes(), separator,
                     scored(left_out.only_in_candidate), scored(left_out.only_in_reference));
}

std::vector<TextRow> object_rows(const Scores& scores) {
  std::vector<TextRow> rows{{"IoU", "TP", "FP", "FN"}};
  for (const auto& [name, share] : ObjectScores().shares()) rows[0].emplace_back(name);
  for (const ObjectScores& objects : scores.objects) {
    rows.push_back({fmt::to_string(objects.iou), with_commas(objects.true_positives),
                    with_commas(objects.false_positives), with_commas(objects.false_negatives)});
    for (const auto& [name, share] : objects.shares()) rows.back().push_back(fmt::format("{:.4f}", share));
  }
  return rows;
}

GroupRows group_rows(const Result& result) {
  constexpr std::size_t most_groups = 100;
  constexpr std::size_t worst_groups = 20;
  const std::vector<Ranking> rankings = rankings_of(result.scores);
  std::vector<const Result*> shown;
  for (const Result& group : result.groups) shown.push_back(&group);
  GroupRows table{{{"group", "items", "clusters"}}};
  if (shown.size() > most_groups) {
    const auto merit = [&](const Result* group) {
      const std::optional<double> value =
          rankings.empty() || group->scores.items == 0 ? std::nullopt : rankings[0].of(group->scores);
      return !value ? INFINITY : rankings[0].lower_is_better ? -*value : *value;
    };
    std::ranges::stable_sort(shown, {}, merit);
    table.remark = fmt::format("These are the {} of {} groups{}", rankings.empty() ? "first" : "worst",
                               with_commas(shown.size()), rankings.empty() ? "" : ", by " + rankings[0].name);
    shown.resize(worst_groups);
  }
  for (const Ranking& ranking : rankings) table.rows[0].push_back(ranking.name);
  for (const Result* group : shown) {
    const Scores& scores = group->scores;
    TextRow& row = table.rows.emplace_back(
        TextRow{printable(group->group.text), with_commas(scores.items),
                with_commas(scores.reference.clusters) + " / " + with_commas(scores.candidate.clusters)});
    for (const Ranking& ranking : rankings) row.push_back(index_figure(ranking.of(scores)));
  }
  return table;
}

}  // namespace clustcmp
