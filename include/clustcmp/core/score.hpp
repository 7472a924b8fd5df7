#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clustcmp/core/pairing/pairing.hpp"
#include "clustcmp/core/table/table.hpp"

namespace clustcmp {

/// What to compute, by the names that users give.
struct ScoreRequest {
  std::vector<std::string> pairings;
  std::vector<std::string> indices;
};

/// Checks the names, expands "all" and "none", and fills in the defaults where a list is absent. Throws
/// UsageError, listing the choices, for an unknown name.
[[nodiscard]] ScoreRequest make_request(const std::optional<std::vector<std::string>>& pairings,
                                        const std::optional<std::vector<std::string>>& indices);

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

struct Scores {
  Count items = 0;
  std::uint64_t cells = 0;
  SideSummary reference;
  SideSummary candidate;
  std::vector<NamedPairing> pairings;  // in the order asked for
  std::vector<IndexValue> indices;
  double index_seconds = 0;

  /// The pairing of that name, or null if it was not asked for.
  [[nodiscard]] const NamedPairing* pairing(std::string_view name) const;
  /// The value of that index, if it was asked for and is defined.
  [[nodiscard]] std::optional<double> index(std::string_view name) const;
  /// A pairing's weight over the optimal one's, if that was asked for.
  [[nodiscard]] std::optional<double> of_optimal(const Pairing<Count>& other) const;
};

/// Computes what `request` asks for, and nothing else.
[[nodiscard]] Scores score(const Table& table, const ScoreRequest& request,
                           const Execution& execution = Execution());

}  // namespace clustcmp
