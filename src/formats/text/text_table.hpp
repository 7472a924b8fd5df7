#pragma once

#include <thread>

#include "formats/format.hpp"
#include "formats/text/blocks.hpp"
#include "formats/text/layout.hpp"

namespace clustcmp {

/// The lines of one or more text files that are rows or headers, end to end. Rank 0 checks every line and
/// notes where blocks of them start; after that any thread of any rank can read any block.
class TextTable {
 public:
  /// A file's first line.
  struct Top {
    std::size_t block = 0;
    std::vector<std::string> cells;
  };

  /// All that a pass over the files gives.
  struct Index {
    Layout layout;
    std::vector<TextBlock> blocks;
    std::vector<Top> tops;
  };

  /// The blocks that one thread split last, so that a second column of the same rows is free.
  class Cache {
   public:
    static constexpr std::size_t capacity = 16;

    explicit Cache(const TextTable& table) : table_(table) {}
    /// Only the last one stays open.
    [[nodiscard]] const TextFile& file(std::size_t number);
    /// A reader that has the cache to itself never comes back, so it reuses one entry.
    [[nodiscard]] const Cells& cells(std::size_t block, bool is_only_reader = false);

   private:
    struct Entry {
      std::size_t block = SIZE_MAX;
      Cells cells;
    };

    const TextTable& table_;
    std::size_t open_file_ = SIZE_MAX;
    std::optional<TextFile> file_;
    std::array<Entry, capacity> entries_;
    std::size_t newest_ = 0;
  };

  TextTable(const Opening& opening, std::shared_ptr<const TextFiles> files);

  [[nodiscard]] std::string description() const;
  [[nodiscard]] const TextFiles& files() const { return *files_; }
  [[nodiscard]] const Index& index() const { return index_; }
  /// The index, for Opening::layout.
  [[nodiscard]] std::string packed_index() const;
  /// The calling thread's, which lasts while any of its readers holds it.
  [[nodiscard]] std::shared_ptr<Cache> cache() const;

 private:
  void survey(const Opening& opening);
  [[nodiscard]] std::uint64_t first_row_of(const TextFile& file, const Opening& opening,
                                           std::string& preamble);

  std::shared_ptr<const TextFiles> files_;
  Index index_;
  mutable std::mutex mutex_;
  mutable std::map<std::thread::id, std::weak_ptr<Cache>> caches_;
};

}  // namespace clustcmp
