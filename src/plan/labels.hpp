#pragma once

#include "clustcmp/core/base/wording.hpp"
#include "plan/facts.hpp"

// Which of a table's columns hold labels, and whether a column holds labels at all.

namespace clustcmp {

/// The columns that are left for the labels after setting aside the index, line numbers, mostly empty columns
/// and, of the last two, the ids. One is the answer; more need a name.
[[nodiscard]] std::vector<ColumnFacts> label_columns(std::vector<ColumnFacts> columns);

enum class GlobMatch { candidate, named_ids, likely_ids };

/// What a column is to a glob that matches any name.
[[nodiscard]] GlobMatch judge_match(const ColumnFacts& column, bool is_first);

/// True if the column has NA among codes such as ZA and BW, where it may be one of them.
[[nodiscard]] bool na_may_be_a_code(const ColumnFacts& column);

/// A label such as "1 2" among labels that are numbers, which is how an item in two clusters is written.
[[nodiscard]] std::optional<std::string_view> find_listed_clusters(const Labels& labels);

/// Throws Error if the labels of a text table's column come in part from a copy of its header.
void check_header_is_no_item(const Store& store, const std::string& key, const Labels& labels,
                             const Execution& execution);

/// Throws Error for a one-hot matrix, and for the channels of a colour image.
void check_holds_labels(const Column& array);

/// Throws Error if both sides are sets of images, which are often numbered each on its own.
void check_not_image_sets(const Column& reference, const Column& candidate, const Wording& wording);

}  // namespace clustcmp
