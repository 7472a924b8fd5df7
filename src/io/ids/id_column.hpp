#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clustcmp/io/label_column.hpp"
#include "io/ids/profile.hpp"
#include "io/text/text_table.hpp"

namespace clustcmp {

/// Gets the values of consecutive rows, from `row` on. It must not read a column itself.
using IdVisit = std::function<void(std::uint64_t row, std::span<const std::string_view> ids)>;
/// One thread's way into a column: visits `count` rows from `first` on, in order.
using IdReader = std::function<void(std::uint64_t first, std::size_t count, const IdVisit& visit)>;

/// A column that may tell items apart, read as text whatever its format.
struct IdColumn {
  std::optional<std::string> header;
  std::string description;
  std::uint64_t size = 0;
  std::size_t grain = 1;  // rows to read at a time
  Profile profile;
  std::function<IdReader()> reader;
  std::shared_ptr<const LabelColumn> array;  // null for a table's column
};

/// One of `parts` equal stretches of a column.
struct RowShare {
  std::uint64_t part = 0;
  std::uint64_t parts = 1;
};

[[nodiscard]] IdColumn table_ids(const std::shared_ptr<const TextTable>& table, std::size_t column);
[[nodiscard]] IdColumn array_ids(const std::shared_ptr<const LabelColumn>& array, const std::string& name);

/// Each side's columns as one, so that two rows are equal in it if they are in all. Where both sides hold
/// numbers in a column, 3.0 equals 3.
[[nodiscard]] std::pair<IdColumn, IdColumn> comparable(std::vector<IdColumn> left,
                                                       std::vector<IdColumn> right);

/// Visits the first `rows` rows on all threads, in no order.
void for_each_id(const IdColumn& column, std::uint64_t rows, const Execution& execution,
                 const IdVisit& visit);

/// The first row whose value passes `test`.
[[nodiscard]] std::optional<std::uint64_t> find_id(
    const IdColumn& column, const Execution& execution,
    const std::function<bool(std::uint64_t row, std::string_view id)>& test);

/// The first row in which two columns of one size differ.
[[nodiscard]] std::optional<std::uint64_t> find_difference(const IdColumn& left, const IdColumn& right,
                                                           const Execution& execution);

/// True if both columns are arrays, and the same row for row within `share`. Neither is held in memory.
[[nodiscard]] bool are_equal_arrays(const IdColumn& left, const IdColumn& right, RowShare share,
                                    const Execution& execution);

/// 0 or 1, if a column whose values all differ holds the numbers from there on, in any order.
[[nodiscard]] std::optional<Key> lowest_of_numbering(const IdColumn& column, const Execution& execution);

[[nodiscard]] std::string id_at(const IdColumn& column, std::uint64_t row);

}  // namespace clustcmp
