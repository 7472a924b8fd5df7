#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clustcmp/core/labels/label_rules.hpp"
#include "clustcmp/core/pairing/centroid.hpp"
#include "clustcmp/core/table/table.hpp"
#include "engine/ranks.hpp"

namespace clustcmp {

/// Where the labels are and how to read them. Sources are `PATH[:NAME]`.
struct InputOptions {
  std::string reference;
  std::optional<std::string> candidate;  // if absent, `reference` holds both sides
  std::optional<std::string> counts;
  std::optional<std::string> features;
  std::vector<std::string> id;
  bool by_position = false;
  bool common_items = false;
  std::optional<bool> header;
  LabelRules reference_rules;
  LabelRules candidate_rules;
};

struct TableReading {
  std::optional<Table> table;  // on rank 0 alone, like `notes`
  std::string reference_source;
  std::string candidate_source;
  std::string aligned_by;  // "position" or "id"
  Count ignored_items = 0;
  std::vector<std::string> notes;
  double count_seconds = 0;
  double reduce_seconds = 0;
  std::uint64_t peak_memory_bytes = 0;      // of the rank that held most
  std::optional<FeatureSums> feature_sums;  // if there are features
};

/// Collective. Opens the sources, lines their items up, counts each rank's share and merges the counts.
/// Bad input throws AgreedError on every rank.
[[nodiscard]] TableReading read_table(const InputOptions& options, const Ranks& ranks,
                                      const Execution& execution);

}  // namespace clustcmp
