#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clustcmp/io/read_table.hpp"
#include "io/ids/join.hpp"

namespace clustcmp {

/// What one source has beside its labels.
struct SideColumns {
  std::vector<IdColumn> ids;     // those that --id names, or else the format's own
  std::vector<IdColumn> others;  // a table's other columns, if --id names none
};

/// Decides how the items of two sources in different files go together.
class Aligner {
 public:
  Aligner(SideColumns left, SideColumns right, const InputOptions& options, const Execution& execution);

  /// Joins the sides if both have ids, adding to `notes`. Throws Error for repeated or unmatched ids.
  [[nodiscard]] std::optional<Join> join(std::vector<std::string>& notes);

  /// For sides of one length that were not joined. Throws Error if their other columns show different orders.
  void check_positions(std::vector<std::string>& notes) const;

  /// Names a column that would be the ids but for a repeat, for the end of a message; or is empty.
  [[nodiscard]] std::string repeat_hint() const;

 private:
  struct Choice {
    IdColumn* left;
    IdColumn* right;
  };

  [[nodiscard]] std::optional<Choice> choose_ids();
  [[nodiscard]] bool are_line_numbers(const Choice& choice);
  [[nodiscard]] std::optional<Join> join_on(const Choice& choice, std::vector<std::string>& notes);
  void check_unmatched(const Join& join, const IdColumn& left, const IdColumn& right,
                       std::vector<std::string>& notes) const;
  void check_equal(const std::vector<IdColumn>& left, const std::vector<IdColumn>& right) const;

  SideColumns left_;
  SideColumns right_;
  const InputOptions& options_;
  const Execution& execution_;
};

}  // namespace clustcmp
