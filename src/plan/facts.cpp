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
#include "formats/names.hpp"
#include "ranks/gather.hpp"

namespace clustcmp {

CLUSTCMP_PACKED(Fingerprint, values, order)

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
void scan_wholes(const Column& column, const Crew& crew,
                 const std::function<bool(std::uint64_t row, std::span<const Key>)>& visit) {
  scan(column, share_of(column, crew.ranks), crew.execution, [&] {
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

std::optional<RowNumbers> find_row_numbers(const Column& column, Key top, const Crew& crew) {
  const auto size = static_cast<Key>(column.size());
  std::atomic<bool> fits_from_0 = true;
  std::atomic<bool> fits_from_1 = true;
  std::atomic<bool> in_order = true;
  const auto check = [&](std::uint64_t row, std::span<const Key> numbers) {
    const auto [least, most] = std::ranges::minmax(numbers);
    if (least < 0 || most >= size) fits_from_0 = false;
    if (least < 1 || most > size) fits_from_1 = false;
    const auto is_next = [next = top + static_cast<Key>(row)](Key number) mutable {
      return number == next++;
    };
    if (top > 1 || !std::ranges::all_of(numbers, is_next)) in_order = false;
    return fits_from_0 || fits_from_1;
  };
  crew.ranks.all_or_none([&] { scan_wholes(column, crew, check); });
  for (std::atomic<bool>* claim : {&fits_from_0, &fits_from_1, &in_order})
    *claim = crew.ranks.all_hold(*claim);
  if (!fits_from_0 && !fits_from_1) return std::nullopt;
  return RowNumbers{fits_from_0 ? 0 : 1, in_order};
}

/// Collective. Those of `texts` that the column holds outside the `spared` rows, or `enough` of them.
std::set<std::string> find_texts(const Column& column, Texts texts, std::size_t enough,
                                 const std::set<std::uint64_t>& spared, const Crew& crew) {
  const std::vector<std::string> all = joined_from_each(crew.ranks, [&] {
    std::unordered_map<std::string_view, std::atomic<bool>> seen;
    for (const std::string_view text : texts) seen.try_emplace(text, false);
    std::atomic<std::size_t> found = 0;
    const auto is_enough = [&](std::uint64_t row, std::string_view text) {
      const auto value = seen.find(text);
      return value != seen.end() && !spared.contains(row) && !value->second.exchange(true) &&
             ++found >= enough;
    };
    std::ignore = find_text(column, share_of(column, crew.ranks), crew.execution, is_enough);
    std::vector<std::string> own;
    for (const auto& [text, occurs] : seen) {
      if (occurs) own.emplace_back(text);
    }
    return own;
  });
  return {all.begin(), all.end()};
}

std::vector<Fingerprint> fingerprints_of_share(const std::vector<ColumnPtr>& columns, const Crew& crew) {
  std::vector<Fingerprint> sums(columns.size());
  std::mutex mutex;
  scan(*columns.front(), share_of(*columns.front(), crew.ranks), crew.execution, [&] {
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
        sums[column] = sums[column] + part;
      }
      return true;
    };
  });
  return sums;
}

/// Collective. Makes each list the ranks' lists end to end.
void join_lists(std::span<TextList* const> lists, const Ranks& ranks) {
  if (ranks.size() == 1) return;
  // One text a list, as a table may have thousands of columns.
  using Flat = std::pair<std::vector<std::uint32_t>, std::string>;
  const std::vector<std::vector<Flat>> parts = from_each(ranks, [&] {
    std::vector<Flat> own;
    for (TextList* list : lists) {
      auto& [lengths, bytes] = own.emplace_back();
      for (const std::string_view text : list->views()) {
        lengths.push_back(text.size());
        bytes += text;
      }
      list->clear();
    }
    return own;
  });
  for (const std::vector<Flat>& part : parts) {
    for (std::size_t place = 0; place < lists.size(); ++place) {
      const char* next = part[place].second.data();
      for (const std::uint32_t length : part[place].first)
        lists[place]->append({std::exchange(next, next + length), length});
    }
  }
}

}  // namespace

bool is_declared_as_ids(const Field& field) {
  return field.is_index || is_usual_id_name(field.header.value_or(""));
}

std::vector<ColumnFacts> ColumnFacts::of(const std::vector<std::pair<Field, ColumnPtr>>& columns,
                                         const Crew& crew) {
  if (columns.empty()) return {};
  const Column& first = *columns.front().second;
  const auto rows = std::make_shared<const std::vector<Range>>(rows_to_sample(first));
  std::vector<ColumnFacts> all;
  std::vector<TextList*> samples;
  for (const auto& [field, column] : columns) {
    ColumnFacts& facts = all.emplace_back();
    facts.field = field;
    facts.column = column;
    facts.known_.reset(new Known{crew, rows});
    samples.push_back(&facts.known_->sample);
  }
  crew.ranks.all_or_none([&] {
    const Range share = share_of(first, crew.ranks);
    std::vector<TextReader> readers;
    for (const Range& range : *rows) {
      const Range own{std::max(range.begin, share.begin), std::min(range.end, share.end)};
      for (std::size_t place = 0; own.begin < own.end && place < all.size(); ++place) {
        if (place == readers.size()) readers.emplace_back(*all[place].column);
        readers[place].read(own, *samples[place]);
      }
    }
  });
  join_lists(samples, crew.ranks);
  return all;
}

std::string ColumnFacts::matching_name() const {
  std::string name = field.header.value_or(field.name);
  for (char& byte : name) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return name;
}

const Profile& ColumnFacts::profile() const {
  if (!known_->profile) known_->profile = profile_of(known_->sample.views(), *known_->sampled_rows);
  return *known_->profile;
}

bool ColumnFacts::holds(std::string_view text) const {
  if (std::ranges::count(known_->sample.views(), text) > 0) return true;
  return on_any_rank(crew().ranks, [&] {
    const Range share = share_of(*column, crew().ranks);
    return column->may_hold(text, share, crew().execution) &&
           find_text(*column, share, crew().execution,
                     [&](std::uint64_t /*row*/, std::string_view other) { return other == text; });
  });
}

std::set<std::string> ColumnFacts::held_among(Texts texts, const std::set<std::uint64_t>& spared) const {
  return find_texts(*column, texts, texts.size(), spared, crew());
}

bool ColumnFacts::repeats_within(std::uint64_t rows) const {
  return from_root(crew().ranks, [&] {
    TextIndex seen(rows);
    scan_texts(*column, {0, rows}, crew().ranks.for_root(crew().execution),
               [&](std::uint64_t /*row*/, Texts texts) {
                 std::vector<TextIndex::Number> numbers(texts.size());
                 seen.insert(texts, numbers);
               });
    return seen.size() < rows;
  });
}

std::optional<RowNumbers> ColumnFacts::row_numbers() const {
  if (known_->row_numbers) return *known_->row_numbers;
  const auto fits = [&](std::string_view text) {
    return static_cast<std::uint64_t>(whole_or_negative(text)) <= column->size();
  };
  const bool may_be =
      column->size() > 0 && profile().all_differ() && std::ranges::all_of(profile().distinct, fits);
  return known_->row_numbers.emplace(
      may_be ? find_row_numbers(*column, whole_or_negative(known_->sample.views().front()), crew())
             : std::nullopt);
}

bool ColumnFacts::starts_like(const ColumnFacts& other) const {
  if (column->size() == 0) return true;
  const std::size_t rows =
      std::min(known_->sampled_rows->front().size(), other.known_->sampled_rows->front().size());
  return std::ranges::equal(Texts(known_->sample.views()).first(rows),
                            Texts(other.known_->sample.views()).first(rows));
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
  for (const std::string_view text : profile().distinct) {
    const auto whole = by_value ? parse_whole_number(text) : std::nullopt;
    values.append(whole ? fmt::to_string(*whole) : std::string(text));
  }
  const std::size_t enough = std::max<std::size_t>(divide_up(values.views().size(), 4), 1);
  return find_texts(*combined_column({other.column}, {by_value}), values.views(), enough, {}, crew())
             .size() >= enough;
}

std::vector<Fingerprint> fingerprints(const std::vector<ColumnPtr>& columns, const Crew& crew) {
  std::vector<Fingerprint> sums(columns.size());
  if (columns.empty()) return sums;
  for (const auto& part : from_each(crew.ranks, [&] { return fingerprints_of_share(columns, crew); }))
    std::ranges::transform(sums, part, sums.begin(), std::plus());
  return sums;
}

}  // namespace clustcmp
