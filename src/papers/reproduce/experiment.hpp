#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "clustcmp/core/pairing/centroid.hpp"
#include "clustcmp/core/pairing/registry.hpp"
#include "papers/generate/synthetic.hpp"

// The experiments of Karbasian and Javadi, "A High-Performance External Validity Index for Clustering
// with a Large Number of Clusters" (the SMBP paper).

namespace clustcmp {

inline constexpr int first_paper_table = 2;
inline constexpr int first_large_table = 10;  // from here on the paper has one draw
inline constexpr int last_paper_table = 14;

/// What the paper prints for one pairing method.
struct PaperFigures {
  std::optional<double> seconds;  // infinite where it did not finish
  std::optional<double> accuracy;
  std::optional<double> accuracy_std;
  std::optional<double> normalized_accuracy;
};

/// One line of one of the paper's tables.
struct Experiment {
  int table = 0;
  std::string_view kinds;  // "bb", "ub" or "uu", or a single kind's name if only one side is random
  std::uint64_t items = 0;
  ClusterId clusters = 0;
  unsigned draws = 1;
  std::array<PaperFigures, pairing_registry<>.size()> paper;
  std::optional<double> paper_size_std;  // if present, cluster sizes are measured, and no pairing
  std::string_view data_file;            // if not empty, its classes are the reference
  std::string_view class_column;

  /// How many of the pairing registry's methods it runs.
  [[nodiscard]] std::size_t methods() const {
    return paper_size_std ? 0 : pairing_names(!data_file.empty()).size();
  }
  /// Draw number d takes the labels of the items from d * items on.
  [[nodiscard]] Recipe recipe(std::uint64_t seed) const;
};

[[nodiscard]] std::vector<Experiment> experiments_of(int table);

/// A data set's items.
struct ClassifiedItems {
  std::vector<std::int32_t> classes;  // numbered from 0, in the order of their bytes
  Points features;
};

/// What one draw gave. It is all doubles, so that ranks can pass it on as a sum with zeros.
struct Trial {
  std::array<double, pairing_registry<>.size()> weights{};
  std::array<double, pairing_registry<>.size()> seconds{};
  double size_std = 0;
  double count_seconds = 0;
};

/// Runs and times each method on the table of a draw. The centroid pairing is left to small_trial.
[[nodiscard]] Trial measure_table(const Experiment& experiment, const Table& table,
                                  const Execution& execution);

/// Draws, counts and measures on the calling thread. `data` is null unless the experiment has a data file.
[[nodiscard]] Trial small_trial(const Experiment& experiment, const ClassifiedItems* data, std::uint64_t seed,
                                unsigned draw);

/// Over all draws; the deviation is the population's.
struct Variation {
  double mean = 0;
  double deviation = 0;
};

struct MethodOutcome {
  Variation accuracy;             // the weight over the optimal one
  Variation normalized_accuracy;  // the weight over the larger of SMBP's and MMM's
  double weight = 0;              // this and the times are means
  double seconds = 0;
};

struct Outcome {
  Experiment experiment;
  std::vector<MethodOutcome> methods;  // in the order of the pairing registry
  double size_std = 0;                 // of the reference's clusters
  double count_seconds = 0;            // drawing, counting and reducing
};

[[nodiscard]] Outcome summarize_trials(const Experiment& experiment, std::span<const Trial> trials);

}  // namespace clustcmp
