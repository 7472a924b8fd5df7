#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clustcmp/core/labels/labels.hpp"

// Tables that we write, a batch of rows at a time, whatever their format.

namespace clustcmp {

struct SheetColumn {
  enum class Type { integer, unsigned_integer, real, text };

  std::string name;
  Type type = Type::text;
  std::vector<std::uint64_t> words = {};  // the bits of each number, or where each text ends in `bytes`
  std::string bytes = {};
  std::vector<std::uint8_t> is_filled = {};

  /// The type that holds every one of these.
  [[nodiscard]] static Type type_of(const Labels& labels);

  void add_nothing() { add(type == Type::text ? bytes.size() : 0, false); }
  void add_real(std::optional<double> number) {
    add(std::bit_cast<std::uint64_t>(number.value_or(0)), number.has_value());
  }
  void add_text(std::string_view text) { add((bytes += text).size(), true); }
  /// In a column of text it goes by its digits.
  void add_number(WholeNumber number);
  /// Nothing for no_cluster, or for a cluster without a name.
  void add_label(const Labels& labels, ClusterId cluster);

  [[nodiscard]] std::string_view text(std::size_t row) const {
    const std::size_t begin = row == 0 ? 0 : words[row - 1];
    return {bytes.data() + begin, words[row] - begin};
  }

 private:
  void add(std::uint64_t word, bool filled) {
    words.push_back(word);
    is_filled.push_back(filled ? 1 : 0);
  }
};

using SheetBatch = std::vector<SheetColumn>;
using TakeBatch = std::function<void(const SheetBatch&)>;
/// Gives its argument one batch or more.
using Sheet = std::function<void(const TakeBatch&)>;

/// Makes the batches of a Sheet.
class SheetFiller {
 public:
  SheetFiller(SheetBatch columns, const TakeBatch& take) : columns_(std::move(columns)), take_(take) {}

  /// The column that is next in its row.
  [[nodiscard]] SheetColumn& next();
  void finish() { take_(columns_); }

 private:
  SheetBatch columns_;
  const TakeBatch& take_;
  std::size_t next_ = 0;
};

/// Those of the formats that write a Sheet.
[[nodiscard]] std::vector<std::string> sheet_extensions();
/// A name with none of those gets CSV.
void write_sheet(const std::filesystem::path& path, const Sheet& sheet);

}  // namespace clustcmp
