#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "formats/hdf5/handle.hpp"
#include "papers/generate/generate.hpp"

namespace clustcmp {

/// One HDF5 file of generated labels, open for writing. `failure` opens each error's message.
class GeneratedFile {
 public:
  /// Lays out a new file, with room for the items of `shard`.
  [[nodiscard]] static GeneratedFile create(const std::filesystem::path& path, const std::string& failure,
                                            const Generation& generation, std::uint64_t shard);
  [[nodiscard]] static GeneratedFile open(const std::filesystem::path& path, const std::string& failure);
  /// Collective, as closing it is.
  [[nodiscard]] static GeneratedFile open_on_all_ranks(const std::filesystem::path& path,
                                                       const std::string& failure, const Ranks& ranks);

  /// Writes the labels of `items` from `place` in the file on. `wrote` hears of each batch of labels.
  void fill(const Recipe& recipe, Range items, std::uint64_t place, const Execution& execution,
            const std::function<void(std::uint64_t)>& wrote) const;
  void close();
  /// Marks the file as complete, and closes it.
  void finish();

 private:
  GeneratedFile(hdf5::Handle file, std::string failure)
      : file_(std::move(file)), failure_(std::move(failure)) {}

  hdf5::Handle file_;
  std::string failure_;
};

[[nodiscard]] inline Range items_of_shard(const Generation& generation, std::uint64_t shard) {
  return even_part(generation.items, shard, generation.shards.value_or(1));
}

}  // namespace clustcmp
