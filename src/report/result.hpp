#pragma once

#include <cstdint>
#include <string>

#include "clustcmp/core/score.hpp"

namespace clustcmp {

/// How a comparison ran: the only part of a result that may differ between runs.
struct RunFigures {
  int ranks = 1;
  unsigned threads = 1;
  std::uint64_t peak_memory_bytes = 0;  // of the rank that held most
  double count_seconds = 0;
  double reduce_seconds = 0;
  double total_seconds = 0;
};

/// What every form of output is written from.
struct Result {
  std::string reference_source;
  std::string candidate_source;
  std::string aligned_by;
  Count ignored_items = 0;
  Scores scores;
  RunFigures run;
};

}  // namespace clustcmp
