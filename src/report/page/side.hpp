#pragma once

#include <fmt/format.h>

#include "engine/reading.hpp"
#include "report/markup.hpp"

namespace clustcmp::page {

inline constexpr std::size_t longest_text = 120;  // in characters, which keeps the page small

/// One of the two clusterings, so that the page treats rows and columns with the same code.
struct Side {
  std::string_view name;
  const Reading& reading;
  std::size_t place;  // 0 for the reference, 1 for the candidate
  std::span<const Count> sizes;
  std::span<const ClusterId> partners;  // no_cluster for a cluster left unpaired
  const SideScores& scores;

  [[nodiscard]] ClusterId clusters() const { return sizes.size(); }
  /// With its file, if labels are local to those.
  [[nodiscard]] std::string text(ClusterId cluster) const {
    const Labels& labels = reading.labels(place);
    return printable((reading.has_local_labels() ? reading.group_name(place, cluster) + ": " : "") +
                     (labels.has_name(cluster) ? labels.name(cluster) : "(absent)"));
  }
  /// A cluster's label as markup, cut short after that many characters.
  [[nodiscard]] std::string label(ClusterId cluster, std::size_t longest = longest_text) const {
    const std::string whole = text(cluster);
    const std::string start = fmt::format("{:.{}}", whole, longest);
    return escape_markup(start) + (start.size() < whole.size() ? "…" : "");
  }
};

using Sides = BySide<Side>;

}  // namespace clustcmp::page
