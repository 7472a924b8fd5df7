#pragma once

#include "clustcmp/core/labels/label_rules.hpp"
#include "formats/format.hpp"

namespace clustcmp {

/// All that a user can say of how to read the labels.
struct InputOptions : ReadOptions {
  std::vector<std::string> id;
  bool by_position = false;
  bool common_items = false;
  bool stack = false;
  bool lists_reference = false;
  bool lists_candidate = false;
  std::optional<std::uint64_t> join_memory;  // in bytes a rank
  LabelRules reference_rules;
  LabelRules candidate_rules;
};

/// A source, as one of the open stores and a name in it. Sources in the same files have the same store.
struct OpenSource {
  std::string argument;  // as typed
  std::size_t store = 0;
  std::optional<std::string> name;
};

struct OpenSources {
  std::vector<StorePtr> stores;
  OpenSource reference;
  std::vector<OpenSource> candidates;
  bool expands_globs = false;  // in the candidates' names
  std::optional<OpenSource> counts;
  std::optional<OpenSource> features;
};

struct PlannedColumn {
  std::size_t store = 0;
  std::string key;
  std::string source;           // for the result
  bool has_bare_words = false;  // as Store says
};

/// One side of a join.
struct IdColumns {
  std::size_t store = 0;
  std::vector<std::string> keys;  // none if its line numbers stand in
  std::uint64_t lines = 0;
  Key first_line_number = 0;
};

struct PlannedJoin {
  IdColumns left;
  IdColumns right;
  std::vector<bool> by_value;      // for each column, whether 7.0 matches 7
  bool are_whole_numbers = false;  // in one column a side, as far as samples show
  bool may_agree = false;          // row for row, and then they may repeat; never those that the user named
};

/// How the rows of a further source follow those of a side.
struct Follower {
  bool follows_candidate = false;
  std::optional<PlannedJoin> join;  // from that side; nothing if it goes by position
};

struct PlannedFeatures {
  std::size_t store = 0;
  std::vector<std::string> keys;
  std::string source;
  Follower rows;
  bool fits_either_side = false;  // it goes by position, and nothing says by whose
};

/// What to read and how to line it up, with nothing left to guess. All its candidates are in one table.
struct Plan {
  std::vector<std::pair<std::size_t, bool>> headers;  // the stores to settle by Store::with_header
  PlannedColumn reference;
  std::vector<PlannedColumn> candidates;
  std::array<std::uint64_t, 2> items{};  // of the reference and of a candidate
  std::optional<PlannedJoin> join;       // from the reference to the candidates
  bool is_one_table = false;
  std::optional<PlannedColumn> counts;
  Follower count_rows;
  bool is_saved_table = false;
  std::optional<PlannedFeatures> features;
  std::vector<std::string> notes;
};

/// Collective. Makes every guess, for each candidate in order. Throws Error where the input is wrong, or can
/// be read in two ways.
[[nodiscard]] std::vector<Plan> make_plans(const OpenSources& sources, const InputOptions& options,
                                           const Crew& crew);

}  // namespace clustcmp
