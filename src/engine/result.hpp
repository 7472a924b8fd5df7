#pragma once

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

/// The items that were not compared, by cause.
struct LeftOut {
  Count missing = 0;
  Count ignored = 0;
  Count masked = 0;
  Count only_in_reference = 0;
  Count only_in_candidate = 0;

  [[nodiscard]] Count total() const {
    return missing + ignored + masked + only_in_reference + only_in_candidate;
  }
  /// As in "3 ignored, 1 masked".
  [[nodiscard]] std::string causes() const;
};

struct GroupName {
  std::string text;
  bool is_number = false;
};

/// What every form of output is written from.
struct Result {
  std::string reference_source;
  std::string candidate_source;
  std::string id_columns;  // empty if the items go by position
  bool is_one_table = false;
  LeftOut left_out;
  std::vector<std::string> notes;
  Scores scores;
  RunFigures run;
  Count absent_chunks = 0;  // that were read as their array's fill value
  GroupName group = {};     // if this is the result of one
  std::vector<Result> groups = {};
  bool has_groups = false;  // they were asked for

  [[nodiscard]] std::string aligned_by() const { return id_columns.empty() ? "position" : "id"; }
  /// As in "lined up by ...".
  [[nodiscard]] std::string alignment() const {
    if (!id_columns.empty()) return "id (" + id_columns + ")";
    return is_one_table ? "position, as columns of one table" : "position";
  }
};

}  // namespace clustcmp
