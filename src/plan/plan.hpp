#pragma once

#include "clustcmp/core/indices/estimates.hpp"
#include "clustcmp/core/labels/label_rules.hpp"
#include "formats/format.hpp"

namespace clustcmp {

/// Further columns that say something of each item.
namespace extra {
enum Kind : std::uint8_t { counts, mask, groups };
inline constexpr std::array all{counts, mask, groups};
inline constexpr std::size_t kinds = all.size();
inline constexpr std::array<std::string_view, kinds> options{"counts", "mask", "by"};
}  // namespace extra

template <class T>
using Extras = std::array<std::optional<T>, extra::kinds>;

/// What the candidates are for.
enum class Purpose {
  compare,
  sweep,   // a candidate's NAME may be a glob
  matrix,  // they are all the sources, and the reference is the first again
};

/// All that a user can say of how to read the labels.
struct InputOptions : ReadOptions {
  std::vector<std::string> id;
  bool by_position = false;
  bool common_items = false;
  bool all_items = false;
  std::optional<Sampling> reference_sample;
  bool names_items = false;  // an output will, so ids are sought even where no join needs them
  bool stack = false;
  bool lists_reference = false;
  bool lists_candidate = false;
  std::optional<std::uint64_t> join_memory;  // in bytes a rank
  LabelRules reference_rules;
  LabelRules candidate_rules;

  [[nodiscard]] bool allows_one_sided() const { return common_items || all_items || reference_sample; }
};

/// A source, as one of the open stores and a name in it. Sources in the same files have the same store.
struct OpenSource {
  std::string argument;  // as typed
  std::size_t store = 0;
  std::optional<std::string> name;
};

struct OpenSources {
  std::vector<StorePtr> stores;
  std::vector<std::vector<std::filesystem::path>> files;  // of each
  OpenSource reference;
  std::vector<OpenSource> candidates;
  Purpose purpose = Purpose::compare;
  Extras<OpenSource> extras;
  std::optional<OpenSource> features;
};

struct PlannedColumn {
  std::size_t store = 0;
  std::string key;
  std::string source;           // for the result
  bool has_bare_words = false;  // as Store says
  bool is_in_memory = false;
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

struct PlannedExtra {
  extra::Kind kind = extra::counts;
  PlannedColumn column;
  Follower rows;
  std::vector<Shape> file_shapes = {};  // if it has a file for each pair of files
};

/// Pairs of files, each with labels of its own.
struct PlannedFiles {
  std::vector<std::string> names;
  std::array<std::vector<Shape>, 2> shapes;
};

struct PlannedFeatures {
  std::size_t store = 0;
  std::vector<std::string> keys;
  std::string source;
  Follower rows;
  bool fits_either_side = false;  // it goes by position, and nothing says by whose
};

/// What to read and how to line it up, with nothing left to guess. Its candidates are in one table, or all go
/// by position.
struct Plan {
  std::vector<std::pair<std::size_t, bool>> headers;  // the stores to settle by Store::with_header
  PlannedColumn reference;
  std::vector<PlannedColumn> candidates;
  std::array<std::uint64_t, 2> items{};  // of the reference and of a candidate
  std::optional<PlannedJoin> join;       // from the reference to the candidates
  bool is_one_table = false;
  std::vector<PlannedExtra> extras;
  std::optional<PlannedFiles> files;
  IdColumns shown_ids;  // for items that go by position
  bool is_saved_table = false;
  std::optional<PlannedFeatures> features;
  std::vector<std::string> notes;
};

/// Collective. Makes every guess, for each candidate in order. Throws Error where the input is wrong, or can
/// be read in two ways.
[[nodiscard]] std::vector<Plan> make_plans(const OpenSources& sources, const InputOptions& options,
                                           const Crew& crew);

}  // namespace clustcmp
