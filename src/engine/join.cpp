#include "engine/join.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "clustcmp/core/labels/text_index.hpp"
#include "columns/excerpt.hpp"
#include "columns/flat_columns.hpp"
#include "columns/scan.hpp"

namespace clustcmp {
namespace {

static_assert(no_row == TextIndex::absent);

/// The ids that the other side lacks.
class Unmatched {
 public:
  explicit Unmatched(const Column& ids) : ids_(ids) {}

  void add(std::uint64_t row) {
    constexpr std::size_t most_examples = 3;
    if (count_++ < most_examples) examples_.push_back(excerpt(text_at(ids_, row)));
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::string text() const {
    return fmt::format("{} {} only in {} ({}{})", count_, count_ == 1 ? "id is" : "ids are",
                       ids_.description(), fmt::join(examples_, ", "),
                       count_ > examples_.size() ? ", ..." : "");
  }

 private:
  const Column& ids_;
  std::uint64_t count_ = 0;
  std::vector<std::string> examples_;
};

class Joiner {
 public:
  Joiner(const Column& left, const Column& right, const Wording& wording, const Execution& execution)
      : left_(left), right_(right), wording_(wording), execution_(execution) {}

  void match(Join& join) const {
    for (const Column* ids : {&left_, &right_}) {
      if (ids->size() < no_row) continue;
      throw Error(ids->description() + " has more than 4,294,967,294 ids, which is the limit; give " +
                  wording_.flag("by-position"));
    }
    Buffer<std::uint32_t> rows = look_up(*index_of_left());
    Unmatched only_left(left_);
    Unmatched only_right(right_);
    std::vector<bool> taken(left_.size());
    for (std::uint64_t row = 0; row < rows.size(); ++row) {
      if (rows[row] == no_row) {
        only_right.add(row);
      } else if (taken[rows[row]]) {
        throw_repeated(text_at(right_, row), right_);
      } else {
        taken[rows[row]] = true;
      }
    }
    const std::uint64_t matched = right_.size() - only_right.count();
    for (std::uint64_t row = 0; matched + only_left.count() < left_.size(); ++row) {
      if (!taken[row]) only_left.add(row);
    }
    join.left_rows = std::make_shared<const Buffer<std::uint32_t>>(std::move(rows));
    join.only_left = only_left.count();
    join.only_right = only_right.count();
    for (const Unmatched* side : {&only_left, &only_right}) {
      if (side->count() > 0) join.unmatched += (join.unmatched.empty() ? "" : ", and ") + side->text();
    }
    if (matched > 0 || join.unmatched.empty()) return;
    throw Error(fmt::format("no id is on both sides: {}; name the ids with {}, or give {}", join.unmatched,
                            wording_.option("id"), wording_.flag("by-position")));
  }

 private:
  [[noreturn]] void throw_repeated(std::string_view id, const Column& ids) const {
    throw Error(fmt::format(
        "the id {} is repeated in {}, and clusters that overlap cannot be compared; name the columns "
        "that tell items apart with {}, or give {}",
        excerpt(id), ids.description(), wording_.option("id"), wording_.flag("by-position")));
  }

  /// Adds ids under the numbers from `first` on.
  void insert_new(TextIndex& index, Texts ids, std::uint64_t first, const Column& column) const {
    std::vector<TextIndex::Number> numbers(ids.size());
    index.insert(ids, first, numbers);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (numbers[i] != first + i) throw_repeated(ids[i], column);
    }
  }

  /// Room that is never touched costs nothing, whereas growing would copy it all.
  [[nodiscard]] std::size_t room_for_left() const {
    const Range last{left_.size() - std::min(left_.size(), left_.grain()), left_.size()};
    std::size_t bytes = 0;
    TextReader(left_).read(last, [&](std::uint64_t /*row*/, Texts ids) {
      for (const std::string_view id : ids) bytes += id.size();
    });
    const std::size_t mean = bytes / (last.size() + 1) + 1;
    return left_.size() * (mean + mean / 4);
  }

  [[nodiscard]] std::unique_ptr<TextIndex> index_of_left() const {
    auto index = std::make_unique<TextIndex>(left_.size(), room_for_left(), execution_);
    scan_texts(left_, {0, left_.size()}, execution_,
               [&](std::uint64_t row, Texts ids) { insert_new(*index, ids, row, left_); });
    return index;
  }

  [[nodiscard]] Buffer<std::uint32_t> look_up(const TextIndex& index) const {
    Buffer<std::uint32_t> rows(right_.size());
    TextIndex strangers;  // they may not repeat either
    scan_texts(right_, {0, right_.size()}, execution_, [&](std::uint64_t row, Texts ids) {
      index.find(ids, std::span(rows).subspan(row, ids.size()));
      std::vector<std::string_view> absent;
      for (std::size_t i = 0; i < ids.size(); ++i) {
        if (rows[row + i] == no_row) {
          absent.push_back(ids[i]);
        } else if (ids[i].empty()) {
          throw Error(
              fmt::format("{} and {} each have an item without an id; give every item one, or give {}",
                          left_.description(), right_.description(), wording_.flag("by-position")));
        }
      }
      if (!absent.empty()) insert_new(strangers, absent, row, right_);
    });
    return rows;
  }

  const Column& left_;
  const Column& right_;
  const Wording& wording_;
  const Execution& execution_;
};

ColumnPtr open_ids(const IdColumns& ids, const std::vector<bool>& by_value,
                   std::span<const StorePtr> stores) {
  const Store& store = *stores[ids.store];
  if (ids.keys.empty())
    return line_numbers("the line numbers of " + store.description(), ids.lines, ids.first_line_number);
  std::vector<ColumnPtr> parts(ids.keys.size());
  std::ranges::transform(ids.keys, parts.begin(),
                         [&](const std::string& key) { return store.column(key, ReadAs::cells); });
  return combined_column(std::move(parts), by_value);
}

}  // namespace

RowMap chained(const RowMap& first, const RowMap& second) {
  if (!first || !second) return first ? first : second;
  Buffer<std::uint32_t> rows(first->size());
  std::ranges::transform(*first, rows.begin(),
                         [&](std::uint32_t row) { return row == no_row ? no_row : (*second)[row]; });
  return std::make_shared<const Buffer<std::uint32_t>>(std::move(rows));
}

RowMap inverted(const RowMap& rows, std::uint64_t size) {
  if (!rows) return nullptr;
  Buffer<std::uint32_t> back(size, no_row);
  for (std::uint32_t row = 0; row < rows->size(); ++row) {
    if ((*rows)[row] != no_row) back[(*rows)[row]] = row;
  }
  return std::make_shared<const Buffer<std::uint32_t>>(std::move(back));
}

Join join_ids(const PlannedJoin& plan, std::span<const StorePtr> stores, const Run& run) {
  ColumnPtr left;
  ColumnPtr right;
  bool agree = false;
  run.read([&] {
    left = open_ids(plan.left, plan.by_value, stores);
    right = open_ids(plan.right, plan.by_value, stores);
    agree = !plan.is_named && left->size() == right->size() &&
            !find_difference(*left, *right, run.ranks.share(left->size()), run.execution);
  });
  Join join{.columns = left->description() + " and " + right->description()};
  if (run.ranks.all_hold(agree)) return join;
  run.read([&] { Joiner(*left, *right, run.options.wording, run.execution).match(join); });
  return join;
}

}  // namespace clustcmp
