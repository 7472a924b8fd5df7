#pragma once

#include "clustcmp/core/base/buffer.hpp"
#include "clustcmp/core/base/types.hpp"
#include "formats/text/record.hpp"
#include "formats/text/text_file.hpp"

namespace clustcmp {

enum class ListKind { lines, cdhit, vsearch };

struct ListDialect {
  ListKind kind = ListKind::lines;
  Separator separator = ' ';  // a space stands for tabs too
};

/// The length of the `NAME:` that a line starts with, or 0.
[[nodiscard]] std::size_t name_length(std::string_view line);

/// The members in a stretch of a file. Its views last until the next split.
class Members {
 public:
  /// Members that follow each other in one cluster.
  struct Run {
    std::uint32_t end = 0;  // among the ids
    /// VSEARCH's own number, which is -1 for none; otherwise how many clusters have begun in this stretch.
    Key number = 0;
    std::string_view name = {};
  };

  /// Only a cluster a line can be cut within a line, after a separator. Throws Error for a line that is
  /// wrong.
  void split(const TextFile& file, Range bytes, bool starts_within_line, ListDialect dialect);

  std::vector<std::string_view> ids;
  std::vector<Run> runs;
  std::vector<Key> centroids;  // the numbers of VSEARCH's S rows
  std::uint64_t clusters = 0;  // that begin here
  std::uint64_t names = 0;

 private:
  /// The start of each of a line's fields, and of what follows them.
  using Fields = std::span<const std::uint32_t>;

  [[nodiscard]] Fields find_starts(ListDialect dialect);
  [[nodiscard]] std::string_view text(std::uint32_t begin, std::uint32_t next) const {
    return {&bytes_[begin], next - 1 - begin};
  }
  void add_list(Fields fields, bool goes_on);
  void add_cdhit_line(std::string_view line);
  void add_vsearch_row(Fields fields);
  [[noreturn]] void fail(const char* place, std::string_view problem) const;

  const TextFile* file_ = nullptr;
  Range place_;
  Buffer<char> bytes_;
  Buffer<std::uint32_t> starts_;
  bool may_have_names_ = false;
  bool ends_within_line_ = false;
};

}  // namespace clustcmp
