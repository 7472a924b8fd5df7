#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clustcmp/io/source.hpp"

namespace clustcmp {

class TextTable;

/// A row of numbers per item, in the order of its files.
struct FeatureRows {
  /// One thread's way in: fills `values` with whole rows from `first` on. A missing value is NaN.
  using Reader = std::function<void(std::uint64_t first, std::span<double> values)>;

  std::string description;
  std::uint64_t size = 0;
  std::size_t width = 0;
  std::function<Reader()> reader;

  /// Throws Error if a value of row number `row` is missing or infinite.
  void check_finite(std::uint64_t row, std::span<const double> values) const;
};

/// An HDF5 or npy array whose first dimension is the items.
[[nodiscard]] FeatureRows array_features(const Source& source);

[[nodiscard]] FeatureRows table_features(const std::shared_ptr<const TextTable>& table,
                                         const std::vector<std::size_t>& columns);

/// The columns that hold more numbers than other text, by a sample of the rows.
[[nodiscard]] std::vector<std::size_t> numeric_columns(const TextTable& table);

}  // namespace clustcmp
