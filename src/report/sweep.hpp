#pragma once

#include <span>
#include <string>

#include "engine/result.hpp"
#include "formats/sheet.hpp"

// The candidates come in order of their number of clusters, and hold the scores of with_sweep_indices. The
// indices that were `asked` for come first.
namespace clustcmp {

using IndexNames = std::vector<std::string>;

/// Each index with the candidate that it picks, or null if it has no value for any.
[[nodiscard]] std::vector<std::pair<std::string, const Result*>> picks_of(std::span<const Result> candidates,
                                                                          const IndexNames& asked);

[[nodiscard]] std::string sweep_text(std::span<const Result> candidates, const IndexNames& asked);
[[nodiscard]] std::string sweep_json(std::span<const Result> candidates, const IndexNames& asked);
/// A chart for each index that was asked for, and one of the chi curves.
[[nodiscard]] std::string sweep_svg(std::span<const Result> candidates, const IndexNames& asked);
/// A row for each candidate.
void list_sweep(std::span<const Result> candidates, const IndexNames& asked, const TakeBatch& take);

}  // namespace clustcmp
