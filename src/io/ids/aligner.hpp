#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clustcmp/io/read_table.hpp"
#include "io/ids/id_choice.hpp"
#include "io/ids/join.hpp"

namespace clustcmp {

/// Decides how the items of two sources in different files go together.
class Aligner {
 public:
  /// Two arrays of ids that are the same within `share` are taken to be the same throughout.
  Aligner(SideColumns left, SideColumns right, const InputOptions& options, const Execution& execution,
          RowShare share = {});

  /// Joins the sides if both have ids, adding to `notes`. Throws Error for repeated or unmatched ids.
  [[nodiscard]] std::optional<Join> join(std::vector<std::string>& notes);

  /// For sides of one length that were not joined. Throws Error if their other columns show different orders.
  void check_positions(std::vector<std::string>& notes) const;

  /// Names a column that would be the ids but for a repeat, for the end of a message; or is empty.
  [[nodiscard]] std::string repeat_hint() const;

 private:
  [[nodiscard]] bool are_line_numbers(const IdChoice& choice);
  [[nodiscard]] std::optional<Join> join_on(const IdChoice& choice, std::vector<std::string>& notes);
  void check_unmatched(const Join& join, const IdColumn& left, const IdColumn& right,
                       std::vector<std::string>& notes) const;
  void check_same_start(const IdColumn& left, const IdColumn& right) const;
  void check_not_reordered(const SideColumns& side) const;
  void check_other_columns() const;
  [[nodiscard]] bool is_score(const IdColumn& column) const;
  void check_equal(const std::vector<IdColumn>& left, const std::vector<IdColumn>& right) const;

  SideColumns left_;
  SideColumns right_;
  const InputOptions& options_;
  const Execution& execution_;
  RowShare share_;
  bool ids_agree_ = false;         // row for row, so no join is needed
  bool ids_number_lines_ = false;  // on both sides, under a header such as id
};

}  // namespace clustcmp
