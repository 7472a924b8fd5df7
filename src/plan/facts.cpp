#include "plan/facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "clustcmp/core/labels/number_text.hpp"
#include "clustcmp/core/labels/text_index.hpp"
#include "columns/flat_columns.hpp"
#include "columns/scan.hpp"

namespace clustcmp {
namespace {

constexpr std::uint64_t stretches = 8;
constexpr std::uint64_t stretch_rows = 512;

/// Stretches from the start to the end, or all rows if they are no more.
std::vector<Range> rows_to_sample(const Column& column) {
  const std::uint64_t rows = std::min(stretch_rows, column.grain());
  const std::uint64_t spare = column.size() - std::min(column.size(), stretches * rows);
  std::vector<Range> ranges;
  for (std::uint64_t stretch = 0; stretch < stretches && stretch * rows < column.size(); ++stretch) {
    const std::uint64_t begin = stretch * rows + even_part(spare, stretch, stretches - 1).begin;
    ranges.push_back({begin, std::min(column.size(), begin + rows)});
  }
  return ranges;
}

Key whole_or_negative(std::string_view text) {
  const Key plain = plain_number(text);
  return plain != not_plain ? plain
                            : std::clamp<WholeNumber>(parse_whole_number(text).value_or(-1), -1, INT64_MAX);
}

bool numbers_rows(Texts sample, std::span<const Range> rows) {
  const Key first = sample.empty() ? -1 : whole_or_negative(sample.front());
  auto text = sample.begin();
  for (const Range& range : rows) {
    for (std::uint64_t row = range.begin; row < range.end; ++row) {
      if (first > 1 || whole_or_negative(*text++) != first + static_cast<Key>(row)) return false;
    }
  }
  return first >= 0;
}

Profile profile_of(Texts sample, std::span<const Range> rows) {
  Profile profile{.values = sample.size(), .numbers_its_rows = numbers_rows(sample, rows)};
  std::unordered_set<std::string_view> seen(sample.size());
  std::vector<WholeNumber> wholes;
  for (std::size_t place = 0; place < sample.size(); ++place) {
    const std::string_view text = sample[place];
    const bool is_plain = plain_number(text) != not_plain;
    const bool is_missing = !is_plain && is_missing_word(text);
    const bool is_numeric = is_plain || (!is_missing && is_number(text));
    profile.empty += text.empty() ? 1 : 0;
    profile.numbers += is_numeric ? 1 : 0;
    profile.words += is_numeric || is_missing ? 0 : 1;
    profile.plain = profile.plain && is_plain;
    if (place < stretch_rows) profile.starts_with_numbers = profile.numbers > 0 && profile.words == 0;
    if (!seen.insert(text).second) {
      if (!profile.repeat) profile.repeat = text;
      continue;
    }
    profile.distinct.push_back(text);
    if (!is_numeric) continue;
    const std::optional<WholeNumber> whole = parse_whole_number(text);
    if (whole) wholes.push_back(*whole);
    profile.fractional = profile.fractional || (!whole && !std::ranges::all_of(text, is_digit));
  }
  std::ranges::sort(wholes);
  profile.merges_by_value = std::ranges::adjacent_find(wholes) != wholes.end();
  profile.fractional = profile.fractional && profile.numeric();
  return profile;
}

/// Passes each range's whole numbers to `visit`, with a negative one for anything else.
void scan_wholes(const Column& column, const Execution& execution,
                 const std::function<bool(std::uint64_t row, std::span<const Key>)>& visit) {
  scan(column, {0, column.size()}, execution, [&] {
    return
        [&, reader = std::make_shared<TextReader>(column), numbers = std::vector<Key>()](Range rows) mutable {
          numbers.clear();
          const auto add_integers = [&]<class Value>(std::span<const Value> values) {
            if constexpr (std::integral<Value>) numbers.insert(numbers.end(), values.begin(), values.end());
          };
          if (!is_text(column.type())) {
            reader->pieces().read(flat_box(column.size(), rows.begin, rows.size()), [&](const Piece& piece) {
              if (piece.missing.empty() && piece.categories == nullptr)
                std::visit(add_integers, piece.values);
            });
          }
          if (numbers.size() < rows.size()) {
            numbers.resize(rows.size());
            reader->read(rows, [&](std::uint64_t row, Texts texts) {
              std::ranges::transform(texts, &numbers[row - rows.begin], whole_or_negative);
            });
          }
          return visit(rows.begin, numbers);
        };
  });
}

std::optional<RowNumbers> find_row_numbers(const Column& column, const Execution& execution) {
  const auto size = static_cast<Key>(column.size());
  const Key top = whole_or_negative(text_at(column, 0));
  std::atomic<bool> fits_from_0 = true;
  std::atomic<bool> fits_from_1 = true;
  std::atomic<bool> in_order = true;
  scan_wholes(column, execution, [&](std::uint64_t row, std::span<const Key> numbers) {
    const auto [least, most] = std::ranges::minmax(numbers);
    if (least < 0 || most >= size) fits_from_0 = false;
    if (least < 1 || most > size) fits_from_1 = false;
    const auto is_next = [next = top + static_cast<Key>(row)](Key number) mutable {
      return number == next++;
    };
    if (top > 1 || !std::ranges::all_of(numbers, is_next)) in_order = false;
    return fits_from_0 || fits_from_1;
  });
  if (!fits_from_0 && !fits_from_1) return std::nullopt;
  return RowNumbers{fits_from_0 ? 0 : 1, in_order};
}

}  // namespace

std::vector<ColumnFacts> ColumnFacts::of(const std::vector<std::pair<Field, ColumnPtr>>& columns,
                                         const Execution& execution) {
  if (columns.empty()) return {};
  const auto rows = std::make_shared<const std::vector<Range>>(rows_to_sample(*columns.front().second));
  std::vector<ColumnFacts> all;
  std::vector<TextReader> readers;
  for (const auto& [field, column] : columns) {
    ColumnFacts& facts = all.emplace_back();
    facts.field = field;
    facts.column = column;
    facts.known_.reset(new Known{execution, rows});
    readers.emplace_back(*column);
  }
  for (const Range& range : *rows) {
    for (std::size_t place = 0; place < all.size(); ++place)
      readers[place].read(range, all[place].known_->sample);
  }
  return all;
}

const Profile& ColumnFacts::profile() const {
  if (!known_->profile) known_->profile = profile_of(known_->sample.views(), *known_->sampled_rows);
  return *known_->profile;
}

bool ColumnFacts::holds(std::string_view text) const {
  if (std::ranges::count(known_->sample.views(), text) > 0) return true;
  return column->may_hold(text, execution()) &&
         find_text(*column, execution(),
                   [&](std::uint64_t /*row*/, std::string_view other) { return other == text; });
}

bool ColumnFacts::repeats_within(std::uint64_t rows) const {
  TextIndex seen(rows);
  scan_texts(*column, {0, rows}, execution(), [&](std::uint64_t /*row*/, Texts texts) {
    std::vector<TextIndex::Number> numbers(texts.size());
    seen.insert(texts, numbers);
  });
  return seen.size() < rows;
}

std::optional<RowNumbers> ColumnFacts::row_numbers() const {
  if (known_->row_numbers) return *known_->row_numbers;
  const auto fits = [&](std::string_view text) {
    return static_cast<std::uint64_t>(whole_or_negative(text)) <= column->size();
  };
  const bool may_be =
      column->size() > 0 && profile().all_differ() && std::ranges::all_of(profile().distinct, fits);
  return known_->row_numbers.emplace(may_be ? find_row_numbers(*column, execution()) : std::nullopt);
}

bool ColumnFacts::matches_by_value(const ColumnFacts& other) const {
  const Profile& a = profile();
  const Profile& b = other.profile();
  return a.numeric() && b.numeric() && !(a.plain && b.plain) && !a.merges_by_value && !b.merges_by_value;
}

bool ColumnFacts::shares_values_with(const ColumnFacts& other) const {
  if (column->size() > other.column->size()) return other.shares_values_with(*this);
  const bool by_value = matches_by_value(other);
  TextList values;
  std::unordered_map<std::string_view, std::atomic<bool>> seen;
  for (const std::string_view text : profile().distinct) {
    const auto whole = by_value ? parse_whole_number(text) : std::nullopt;
    whole ? values.append(fmt::to_string(*whole)) : values.append(text);
    seen.try_emplace(values.views().back(), false);
  }
  std::atomic<std::size_t> found = 0;
  const auto is_enough = [&](std::uint64_t /*row*/, std::string_view text) {
    const auto value = seen.find(text);
    return value != seen.end() && !value->second.exchange(true) && 4 * ++found >= seen.size();
  };
  return find_text(*combined_column({other.column}, {by_value}), execution(), is_enough).has_value();
}

std::vector<Fingerprint> fingerprints(const std::vector<ColumnPtr>& columns, const Execution& execution) {
  std::vector<Fingerprint> sums(columns.size());
  std::mutex mutex;
  if (columns.empty()) return sums;
  scan(*columns.front(), {0, columns.front()->size()}, execution, [&] {
    const auto readers = std::make_shared<std::vector<TextReader>>();
    for (const ColumnPtr& column : columns) readers->emplace_back(*column);
    return [&, readers](Range rows) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        Fingerprint part;
        (*readers)[column].read(rows, [&](std::uint64_t row, Texts texts) {
          for (const std::string_view text : texts) {
            const std::uint64_t hash = std::hash<std::string_view>()(text);
            part.values += hash;
            part.order += hash * (2 * row++ + 1);
          }
        });
        const std::scoped_lock lock(mutex);
        sums[column].values += part.values;
        sums[column].order += part.order;
      }
      return true;
    };
  });
  return sums;
}

}  // namespace clustcmp
