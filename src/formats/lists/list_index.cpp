#include "formats/lists/list_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "clustcmp/core/base/error.hpp"
#include "columns/excerpt.hpp"
#include "formats/text/blocks.hpp"

namespace clustcmp {
namespace {

/// A cluster can be a line of any length, so a long one is cut too, far enough from its name.
std::vector<ListBlock> cut_blocks(const TextFile& file, std::size_t number, ListDialect dialect) {
  constexpr std::size_t window_bytes = 4 << 10;
  std::vector<ListBlock> blocks;
  for (ListBlock block{number}; block.begin < file.size(); block.begin = block.end) {
    const std::uint64_t from = std::min(file.size(), block.begin + text_block_bytes);
    const std::string window = file.read(from, window_bytes);
    const std::size_t last = window.rfind(dialect.separator);
    const bool cuts_line = dialect.kind == ListKind::lines &&
                           window.find_first_of("\r\n") == std::string::npos && last != std::string::npos &&
                           last > window_bytes / 2;
    block.end = cuts_line ? from + last + 1 : file.after_line(from);
    blocks.push_back(block);
    block.starts_within_line = cuts_line;
  }
  return blocks;
}

/// What one block adds to the counts of those above it.
struct Tally {
  std::uint64_t members = 0;
  std::uint64_t clusters = 0;
  std::vector<std::string> names;
  std::vector<Key> centroids;
  std::uint64_t named_clusters = 0;
};

std::vector<Tally> tally_blocks(const TextFile& file, std::span<const ListBlock> blocks, ListDialect dialect,
                                const Execution& execution) {
  struct alignas(cache_line) Worker {
    Members members;
  };
  std::vector<Worker> workers(execution.threads());
  std::vector<Tally> tallies(blocks.size());
  execution.for_each(blocks.size(), [&](std::size_t task, unsigned worker) {
    Members& members = workers[worker].members;
    members.split(file, {blocks[task].begin, blocks[task].end}, blocks[task].starts_within_line, dialect);
    Tally tally{members.ids.size(), members.clusters, {}, members.centroids, members.names};
    for (const Members::Run& run : members.runs) {
      if (members.names > 0 && run.number > 0) tally.names.emplace_back(run.name);
    }
    tallies[task] = std::move(tally);
    execution.report({"scanning text", blocks[task].end, file.size()});
  });
  return tallies;
}

/// A .uc file whose first centroid is 0 again starts a new run of VSEARCH. Any other goes on with the run
/// before it.
class VsearchRuns {
 public:
  /// Returns what is added to the file's numbers.
  Key add_file(const TextFile& file, std::span<const Tally> tallies) {
    bool is_first = true;
    for (const Tally& tally : tallies) {
      for (const Key number : tally.centroids) {
        if (std::exchange(is_first, false) && number == 0 && seen_.contains(0)) {
          base_ = end_;
          seen_.clear();
        }
        if (!seen_.insert(number).second)
          throw Error(
              fmt::format("{} gives cluster {} a second centroid; give each run of VSEARCH a file of its own",
                          file.name(), number));
        end_ = std::max(end_, base_ + number + 1);
      }
    }
    return base_;
  }

 private:
  Key base_ = 0;
  Key end_ = 0;
  std::unordered_set<Key> seen_;  // in this run
};

/// Runs that each count from OG0 would have their clusters merged.
void check_names_are_new(const TextFiles& files, std::size_t file, std::span<const Tally> tallies,
                         std::unordered_map<std::string, std::size_t>& file_of_name) {
  for (const Tally& tally : tallies) {
    for (const std::string& name : tally.names) {
      const std::size_t first = file_of_name.try_emplace(name, file).first->second;
      if (first == file) continue;
      throw Error(
          fmt::format("{} and {} both name a cluster {}; rename one if they are two clusters, or join the "
                      "files into one if they are the same",
                      files.name(first), files.name(file), excerpt(name)));
    }
  }
}

}  // namespace

/// Lines are numbered from 1, and CD-HIT's and VSEARCH's clusters from 0, on through all the files.
ListIndex index_lists(const TextFiles& files, ListDialect dialect, const Execution& execution) {
  ListIndex index{dialect};
  Key clusters = dialect.kind == ListKind::cdhit ? -1 : 0;
  Key names = 0;
  std::string name;
  VsearchRuns runs;
  std::unordered_map<std::string, std::size_t> file_of_name;
  for (std::size_t number = 0; number < files.size(); ++number) {
    const TextFile file = files.open(number);
    std::vector<ListBlock> blocks = cut_blocks(file, number, dialect);
    const std::vector<Tally> tallies = tally_blocks(file, blocks, dialect, execution);
    const Key run_base = runs.add_file(file, tallies);
    if (files.size() > 1) check_names_are_new(files, number, tallies, file_of_name);
    for (std::size_t place = 0; place < blocks.size(); ++place) {
      ListBlock& block = blocks[place];
      const Tally& tally = tallies[place];
      block.first_member = index.members;
      block.base = dialect.kind == ListKind::vsearch ? run_base : clusters;
      block.name = name;
      if (tally.members > 0) index.blocks.push_back(std::move(block));
      index.members += tally.members;
      clusters += static_cast<Key>(tally.clusters);
      names += static_cast<Key>(tally.named_clusters);
      if (!tally.names.empty()) name = tally.names.back();
    }
    if (names > 0 && names != clusters)
      throw Error(file.name() + " has clusters with a NAME: in front and clusters without; name all or none");
  }
  if (index.members == 0) throw Error(files.name(0) + " lists no members");
  index.is_named = names > 0;
  return index;
}

}  // namespace clustcmp
