#pragma once

#include "formats/arrow/arrow_file.hpp"
#include "ranks/ranks.hpp"

namespace clustcmp {

/// pandas' RangeIndex, which it stores as metadata alone.
struct RangeIndex {
  std::optional<std::string> name;
  Key start = 0;
  Key step = 1;
};

/// What one file's footer says.
struct FileFacts {
  std::size_t schema = 0;
  std::vector<std::uint64_t> borders;
  std::vector<std::string> index_names;  // of the fields that are pandas' index
  std::optional<RangeIndex> range;
  bool is_verbatim = false;

  [[nodiscard]] std::uint64_t rows() const { return borders.back(); }
};

/// The footers of a store's files, each read by one rank for all.
struct Footers {
  std::vector<std::vector<arrow_files::FieldSummary>> schemas;  // each once
  std::vector<FileFacts> files;

  [[nodiscard]] static Footers read(std::span<const std::shared_ptr<const ArrowFile>> files,
                                    const Crew& crew);
};

}  // namespace clustcmp
