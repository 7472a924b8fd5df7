#pragma once

#include <fmt/format.h>

#include "clustcmp/core/indices/clusters.hpp"
#include "report/markup.hpp"

namespace clustcmp::page {

/// One of the two clusterings, so that the page treats rows and columns with the same code.
struct Side {
  std::string_view name;
  const Labels& labels;
  std::span<const Count> sizes;
  std::span<const ClusterId> partners;  // no_cluster for a cluster left unpaired
  const SideScores& scores;

  [[nodiscard]] ClusterId clusters() const { return labels.size(); }
  /// A cluster's label as markup, cut short after that many characters.
  [[nodiscard]] std::string label(ClusterId cluster, std::size_t longest = 120) const {
    const std::string whole = printable(labels.name(cluster));
    const std::string start = fmt::format("{:.{}}", whole, longest);
    return escape_markup(start) + (start.size() < whole.size() ? "…" : "");
  }
};

using Sides = BySide<Side>;

}  // namespace clustcmp::page
