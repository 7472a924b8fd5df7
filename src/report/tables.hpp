#pragma once

#include "engine/result.hpp"
#include "report/text_table.hpp"

// What the text and the page both show, as rows below a row of titles.
namespace clustcmp {

/// How many items are left out and why, and the share of each side that was scored. Empty if none is.
[[nodiscard]] std::string left_out_sentences(const Result& result, char separator);

[[nodiscard]] std::vector<TextRow> object_rows(const Scores& scores);

struct GroupRows {
  std::vector<TextRow> rows;
  std::string remark;  // on the groups that there is no room for, if any
};

/// All groups in their order or, if there are many, the worst.
[[nodiscard]] GroupRows group_rows(const Result& result);

}  // namespace clustcmp
