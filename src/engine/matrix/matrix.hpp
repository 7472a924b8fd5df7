#pragma once

#include "clustcmp/core/score.hpp"
#include "engine/request.hpp"

namespace clustcmp {

/// One index for every two sources.
struct IndexMatrix {
  std::string name;
  std::vector<std::vector<std::optional<double>>> values;  // by reference, and then by candidate

  /// Over a source's row, apart from itself and from values that are undefined.
  [[nodiscard]] std::optional<double> mean_of(std::size_t source) const;
};

struct MatrixResult {
  std::vector<std::string> sources;
  std::vector<ClusterId> clusters;
  std::vector<IndexMatrix> indices;
  std::vector<std::string> notes;
  bool in_bits = false;
};

/// Compares each of the request's candidates with each, on one rank. It holds the labels of all.
[[nodiscard]] MatrixResult compare_all_pairs(const Request& request, const ScoreRequest& scores,
                                             const Execution& execution);

}  // namespace clustcmp
