#include "io/ids/join.hpp"

#include <algorithm>

#include "clustcmp/core/base/error.hpp"
#include "clustcmp/core/labels/text_index.hpp"

namespace clustcmp {
namespace {

static_assert(no_row == TextIndex::absent);
constexpr std::size_t most_examples = 3;

/// Ends a pass over a column on all threads.
struct RepeatFound {
  std::string id;
};

/// Adds ids under the numbers from `first` on.
void insert_new(TextIndex& index, std::span<const std::string_view> ids, std::uint64_t first) {
  std::vector<TextIndex::Number> numbers(ids.size());
  index.insert(ids, first, numbers);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (numbers[i] != first + i) throw RepeatFound{std::string(ids[i])};
  }
}

void check_size(const IdColumn& column, std::uint64_t rows) {
  if (rows < no_row) return;
  throw Error(column.description +
              " has more than 4,294,967,294 ids, which is the limit; give --by-position");
}

/// Each id's row.
std::unique_ptr<TextIndex> index_of(const IdColumn& column, std::uint64_t rows, const Execution& execution) {
  check_size(column, rows);
  // Room that is never touched costs nothing, whereas growing would copy it all.
  const std::size_t bytes = rows * (column.profile.mean_bytes + column.profile.mean_bytes / 4);
  auto index = std::make_unique<TextIndex>(rows, bytes, execution);
  for_each_id(column, rows, execution, [&](std::uint64_t row, std::span<const std::string_view> ids) {
    insert_new(*index, ids, row);
  });
  return index;
}

Rows look_up(const IdColumn& column, const TextIndex& index, const Execution& execution) {
  Rows rows(column.size);
  TextIndex strangers;  // they may not repeat either
  for_each_id(column, column.size, execution, [&](std::uint64_t row, std::span<const std::string_view> ids) {
    index.find(ids, std::span(rows).subspan(row, ids.size()));
    std::vector<std::string_view> absent;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (rows[row + i] == no_row) absent.push_back(ids[i]);
    }
    if (!absent.empty()) insert_new(strangers, absent, row);
  });
  return rows;
}

void add(Unmatched& unmatched, std::uint64_t row) {
  if (unmatched.count++ < most_examples) unmatched.examples.push_back(row);
}

void find_unmatched(Join& join, const IdColumn& left, std::uint64_t right_size) {
  std::vector<bool> taken(right_size);
  for (std::uint64_t row = 0; row < left.size; ++row) {
    const std::uint32_t partner = join.right_rows[row];
    if (partner == no_row) {
      add(join.left, row);
    } else if (taken[partner]) {
      throw RepeatFound{id_at(left, row)};
    } else {
      taken[partner] = true;
    }
  }
  if (left.size - join.left.count == right_size) return;
  for (std::uint64_t row = 0; row < right_size; ++row) {
    if (!taken[row]) add(join.right, row);
  }
}

}  // namespace

std::variant<Join, RepeatedId> join_ids(const IdColumn& left, const IdColumn& right,
                                        const Execution& execution) {
  check_size(left, left.size);
  std::unique_ptr<TextIndex> index;
  try {
    index = index_of(right, right.size, execution);
    Join join{look_up(left, *index, execution)};
    find_unmatched(join, left, right.size);
    return join;
  } catch (RepeatFound& repeat) {
    return RepeatedId{index != nullptr, std::move(repeat.id)};
  }
}

bool has_repeat(const IdColumn& column, std::uint64_t rows, const Execution& execution) {
  try {
    index_of(column, rows, execution);
    return false;
  } catch (const RepeatFound&) {
    return true;
  }
}

}  // namespace clustcmp
