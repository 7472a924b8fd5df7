#pragma once

#include <set>

#include "columns/text_reader.hpp"
#include "formats/store.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// What a sample shows of a column.
struct Profile {
  std::size_t values = 0;
  std::size_t empty = 0;
  std::size_t words = 0;
  std::size_t numbers = 0;
  std::vector<std::string_view> distinct;
  std::optional<std::string> repeat;  // a value that occurs twice
  bool starts_with_numbers = false;   // its first rows hold numbers, and no word
  bool plain = true;                  // each is a plain_number
  bool fractional = false;            // it is numeric, and not all whole
  bool merges_by_value = false;       // it spells one number in two ways
  bool numbers_its_rows = false;      // from 0 or from 1

  [[nodiscard]] bool numeric() const { return words == 0; }
  [[nodiscard]] bool mostly_empty() const { return 2 * empty > values; }
  [[nodiscard]] bool all_differ() const { return !repeat && !mostly_empty(); }
  /// Three in four, as ids with a few repeats do.
  [[nodiscard]] bool most_differ() const { return 4 * distinct.size() >= 3 * values && !mostly_empty(); }
};

/// True for the format's own ids, and for a header that is usual for ids.
[[nodiscard]] bool is_declared_as_ids(const Field& field);

/// The numbers of a column's rows.
struct RowNumbers {
  Key first = 0;  // 0 or 1
  bool in_order = false;
};

/// All that a guess may know of a column: its name, a sample, and a few things that take a pass over it.
/// Those are found when first asked for, and never change. The ranks share each pass, so all must ask alike.
class ColumnFacts {
 public:
  /// Samples columns of one length together, as they may share the work of decoding.
  [[nodiscard]] static std::vector<ColumnFacts> of(const std::vector<std::pair<Field, ColumnPtr>>& columns,
                                                   const Crew& crew);

  Field field;
  ColumnPtr column;

  [[nodiscard]] std::string header() const { return field.header.value_or(""); }
  /// What it is matched with another table's columns by: its header, or else its name, in lower case.
  [[nodiscard]] std::string matching_name() const;
  [[nodiscard]] const std::string& description() const { return column->description(); }
  [[nodiscard]] const Crew& crew() const { return known_->crew; }
  [[nodiscard]] const Profile& profile() const;

  [[nodiscard]] bool holds(std::string_view text) const;
  /// Those of `texts` that some row holds, apart from the `spared` rows.
  [[nodiscard]] std::set<std::string> held_among(Texts texts, const std::set<std::uint64_t>& spared) const;
  /// True if a value occurs twice in the first `rows` rows.
  [[nodiscard]] bool repeats_within(std::uint64_t rows) const;
  /// False if the samples show other text in one of the first rows. The two have one length.
  [[nodiscard]] bool starts_like(const ColumnFacts& other) const;
  /// Nothing unless it holds the numbers of its rows, in any order.
  [[nodiscard]] std::optional<RowNumbers> row_numbers() const;
  [[nodiscard]] bool numbers_rows_in_order() const {
    return profile().numbers_its_rows && row_numbers().value_or(RowNumbers()).in_order;
  }
  /// False if less than a quarter of the shorter column's values are in the longer one.
  [[nodiscard]] bool shares_values_with(const ColumnFacts& other) const;
  /// True if its numbers are to be matched with those of `other` by value, so that 7.0 is 7.
  [[nodiscard]] bool matches_by_value(const ColumnFacts& other) const;

 private:
  struct Known {
    Crew crew;
    std::shared_ptr<const std::vector<Range>> sampled_rows;
    TextList sample = {};
    std::optional<Profile> profile = {};
    std::optional<std::optional<RowNumbers>> row_numbers = {};
  };

  std::shared_ptr<Known> known_;
};

using Facts = std::span<const ColumnFacts>;

/// Hashes of a whole column.
struct Fingerprint {
  std::uint64_t values = 0;  // whatever their order
  std::uint64_t order = 0;

  Fingerprint operator+(const Fingerprint& other) const {
    return {values + other.values, order + other.order};
  }
};

/// Takes one pass over columns of one length.
[[nodiscard]] std::vector<Fingerprint> fingerprints(const std::vector<ColumnPtr>& columns, const Crew& crew);

}  // namespace clustcmp
