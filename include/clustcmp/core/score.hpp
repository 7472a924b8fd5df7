#pragma once

#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clustcmp/core/indices/estimates.hpp"
#include "clustcmp/core/indices/objects.hpp"
#include "clustcmp/core/pairing/centroid.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// What to compute, by the names that users give.
struct ScoreRequest {
  std::vector<std::string> pairings;
  std::vector<std::string> indices;
  std::optional<ObjectRequest> objects = {};
  bool in_bits = false;
};

/// Checks the names, expands "all" and "none", and fills in the defaults where a list is absent. With
/// features, the centroid pairing comes last unless it is named. Throws UsageError, listing the choices, for
/// an unknown name, and for the centroid pairing without features.
[[nodiscard]] ScoreRequest make_request(const std::optional<std::vector<std::string>>& pairings,
                                        const std::optional<std::vector<std::string>>& indices,
                                        bool has_features = false);

struct SideSummary {
  ClusterId clusters = 0;
  double size_mean = 0;
  double size_std = 0;  // of the population
};

struct NamedPairing {
  std::string name;
  Pairing<Count> pairing;
  double seconds = 0;
};

struct IndexValue {
  std::string name;
  std::optional<double> value;  // nothing where the index is undefined
};

[[nodiscard]] constexpr std::string_view unit_name(bool in_bits) { return in_bits ? "bits" : "nats"; }

struct Scores {
  Count items = 0;
  std::uint64_t cells = 0;
  SideSummary reference;
  SideSummary candidate;
  std::vector<NamedPairing> pairings;  // in the order asked for
  std::vector<IndexValue> indices;
  double index_seconds = 0;
  bool in_bits = false;
  std::vector<ObjectScores> objects = {};
  std::vector<Estimate> estimates = {};

  [[nodiscard]] double units_per_nat() const { return in_bits ? std::numbers::log2e : 1; }
  /// The pairing of that name, or null if it was not asked for.
  [[nodiscard]] const NamedPairing* pairing(std::string_view name) const;
  /// The pairing that outputs show cluster by cluster: optimal, or else the first. Null if there is none.
  [[nodiscard]] const NamedPairing* shown_pairing() const;
  /// The value of that index, if it was asked for and is defined.
  [[nodiscard]] std::optional<double> index(std::string_view name) const;
  /// A pairing's weight over the optimal one's, if that was asked for.
  [[nodiscard]] std::optional<double> of_optimal(const Pairing<Count>& other) const;
};

/// Computes what `request` asks for, and nothing else. Only the centroid pairing needs `features`.
[[nodiscard]] Scores score(const Table& table, const ScoreRequest& request,
                           const Execution& execution = Execution(), const FeatureSums* features = nullptr);

/// What stands for the scores of no items: every count is 0, and every index undefined.
[[nodiscard]] Scores scores_of_nothing(const ScoreRequest& request);

}  // namespace clustcmp
