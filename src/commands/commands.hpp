#pragma once

#include <map>

#include "engine/matrix/matrix.hpp"
#include "engine/read_tables.hpp"

// What the program and Python both do, from options to results and files. Each call checks that its options
// go together, and throws UsageError if not.

namespace clustcmp {

/// The options that say what to compute, as a user gave them.
struct ScoreOptions {
  using Names = std::optional<std::vector<std::string>>;

  Names pairings = {};
  Names indices = {};
  bool bits = false;
  bool objects = false;
  Names iou = {};
  std::optional<std::string> background = {};
  /// False if only the text or a page will show the result, which spares what they leave out.
  bool in_full = true;
};

struct Command {
  Request input;
  ScoreOptions scores = {};
  std::map<std::string, std::filesystem::path> outputs = {};  // by their options
};

/// Collective. Rank 0 gets the reading, scored, once all outputs are written.
[[nodiscard]] std::optional<Reading> run_compare(Command command, const Crew& crew);

struct Sweep {
  std::vector<std::string> asked;  // the indices that were named
  std::vector<Result> results;     // by their number of clusters
};

/// Collective, and for rank 0. `keep` gets each reading once it is scored.
[[nodiscard]] Sweep run_sweep(Command command, const Crew& crew, const std::function<void(Reading)>& keep);

/// Collective, and for rank 0. The sources are the request's candidates.
[[nodiscard]] MatrixResult run_matrix(Command command, const Crew& crew);

/// What `options` ask for.
[[nodiscard]] ScoreRequest score_request(const ScoreOptions& options, bool has_features,
                                         const Wording& wording);

/// Writes a scored reading to the file of one of compare's options, other than `items`.
void write_output(const std::string& option, const std::filesystem::path& path, const Reading& reading,
                  const Wording& wording);

}  // namespace clustcmp
