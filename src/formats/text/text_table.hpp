#pragma once

#include "formats/text/table_index.hpp"

namespace clustcmp {

/// The lines of one or more text files that are rows or headers, end to end. Any thread of any rank can read
/// any block of them.
class TextTable {
 public:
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

  /// Collective.
  TextTable(const Opening& opening, std::shared_ptr<const TextFiles> files)
      : files_(std::move(files)), index_(index_table(*files_, opening)) {}

  [[nodiscard]] std::string description() const { return files_->description(); }
  [[nodiscard]] const TextFiles& files() const { return *files_; }
  [[nodiscard]] const TableIndex& index() const { return index_; }
  /// That of the current ReaderGroup, which lasts while any of its readers holds it.
  [[nodiscard]] std::shared_ptr<Cache> cache() const;

 private:
  std::shared_ptr<const TextFiles> files_;
  TableIndex index_;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, std::weak_ptr<Cache>> caches_;
};

}  // namespace clustcmp
