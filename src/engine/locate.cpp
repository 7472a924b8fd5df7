#include "engine/locate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "columns/flat_columns.hpp"
#include "ranks/gather.hpp"
#include "ranks/pack_tables.hpp"

namespace clustcmp {
namespace {

constexpr std::uint64_t nowhere = UINT64_MAX;

/// Some cells of the table, by their labels.
struct SoughtCells {
  BySide<Labels> labels;
  std::vector<Key> files;                                   // if labels are local to those
  std::vector<std::pair<std::size_t, ClusterId>> clusters;  // with their side, whose parts they are
};
CLUSTCMP_PACKED(SoughtCells, labels, files, clusters)

SoughtCells second_parts(std::size_t most, const Reading& reading) {
  const BySide<SideScores> scores = cluster_scores(reading.table);
  BySide<std::vector<ClusterId>> chosen;
  for (const auto [side, cluster] : by_largest_vi(scores)) {
    if (chosen[side].size() < most && scores[side].clusters[cluster].parts > 1)
      chosen[side].push_back(cluster);
  }
  SoughtCells sought{{reading.labels(0).empty_like(), reading.labels(1).empty_like()}};
  const BySide<PartsByCluster> parts = largest_parts(reading.table, chosen, 2);
  for (const std::size_t side : {0, 1}) {
    for (const auto& [cluster, largest] : parts[side]) {
      sought.labels[side].append(reading.labels(side), cluster);
      sought.labels[1 - side].append(reading.labels(1 - side), largest[1].other);
      sought.files.push_back(reading.has_local_labels() ? static_cast<Key>(reading.group_of(side, cluster))
                                                        : 0);
      sought.clusters.emplace_back(side, cluster);
    }
  }
  return sought;
}

/// Finds the first row of each cell. Threads may share it.
class CellSeeker {
 public:
  CellSeeker(const SoughtCells& sought, Items& items, bool by_file)
      : finders_{LabelFinder(sought.labels[0], items.reference().coder()),
                 LabelFinder(sought.labels[1], items.candidates().front().coder())},
        absent_(items.marks.absent),
        by_file_(by_file) {
    // Cells may share a label, which the finders then know by the first of them.
    BySide<std::map<std::string, ClusterId>> firsts;
    for (ClusterId cell = 0; cell < sought.files.size(); ++cell) {
      const auto first = [&](std::size_t side) {
        const Labels& labels = sought.labels[side];
        return labels.has_name(cell) ? firsts[side].try_emplace(labels.name(cell), cell).first->second
                                     : unnamed;
      };
      cells_.emplace_back(sought.files[cell], first(0), first(1));
      rows_[cells_.back()] = nowhere;
    }
  }

  void look_in(const ItemBlock& block) {
    const LabelRun labels = block.candidate(0);
    std::vector<std::uint32_t> missing;
    std::vector<std::uint32_t> dropped;
    std::ranges::set_union(block.reference.missing, labels.missing, std::back_inserter(missing));
    std::ranges::set_union(missing, block.masked, std::back_inserter(dropped));
    const std::span<const Count> counts = block.counts(dropped);
    const auto look = [&](auto reference, auto candidate, auto files) {
      Buffer<std::uint32_t> places(reference.size());
      std::size_t kept = 0;
      auto gap = dropped.begin();
      for (std::size_t place = 0, last = SIZE_MAX; place < reference.size(); ++place) {
        if (gap != dropped.end() && *gap == place) {
          ++gap;
          continue;
        }
        const bool repeats = last != SIZE_MAX && reference[place] == reference[last] &&
                             candidate[place] == candidate[last] && files[place] == files[last];
        if ((repeats && !block.is_joined) || (!counts.empty() && counts[place] == 0)) continue;
        places[kept++] = last = place;
      }
      places.resize(kept);
      keep_known(0, reference, places);
      keep_known(1, candidate, places);
      const std::vector<ClusterId> rows = find(0, reference, places);
      const std::vector<ClusterId> columns = find(1, candidate, places);
      for (std::size_t i = 0; i < places.size(); ++i) {
        const auto cell = rows_.find({by_file_ ? files[places[i]] : 0, rows[i], columns[i]});
        if (cell == rows_.end()) continue;
        const std::scoped_lock lock(mutex_);
        cell->second = std::min(cell->second, block.row(places[i]));
      }
    };
    std::visit(look, block.reference.keys, labels.keys, by_file_ ? block.groups.value().keys : labels.keys);
  }

  [[nodiscard]] std::vector<std::uint64_t> rows() const {
    std::vector<std::uint64_t> rows(cells_.size());
    std::ranges::transform(cells_, rows.begin(), [&](const Cell& cell) { return rows_.at(cell); });
    return rows;
  }

 private:
  using Cell = std::tuple<Key, ClusterId, ClusterId>;
  static constexpr ClusterId unnamed = no_cluster - 1;

  /// The first cell that has the label at each of `places` on a side, or no_cluster.
  [[nodiscard]] std::vector<ClusterId> find(std::size_t side, const auto& labels,
                                            std::span<const std::uint32_t> places) const {
    Buffer<Key> keys(places.size());
    std::ranges::transform(places, keys.begin(), [&](std::uint32_t place) { return labels[place]; });
    std::vector<ClusterId> cells = finders_[side].find(keys);
    for (std::size_t i = 0; i < keys.size(); ++i) cells[i] = keys[i] == absent_ ? unnamed : cells[i];
    return cells;
  }

  void keep_known(std::size_t side, const auto& labels, Buffer<std::uint32_t>& places) const {
    const std::vector<ClusterId> cells = find(side, labels, places);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      places[kept] = places[i];
      kept += cells[i] != no_cluster ? 1 : 0;
    }
    places.resize(kept);
  }

  BySide<LabelFinder> finders_;
  Key absent_;
  bool by_file_;
  std::vector<Cell> cells_;
  std::mutex mutex_;
  std::map<Cell, std::uint64_t> rows_;
};

/// Writes ascending rows as ids, or as indexes into their array.
class RowNamer {
 public:
  explicit RowNamer(const LinedUp& input) : input_(input) {
    for (const std::size_t side : {0, 1}) {
      for (const ColumnPtr& ids : input.shown_ids(side)) readers_[side].emplace_back(*ids);
    }
  }

  /// The candidate's rows follow the reference's.
  std::string name(std::uint64_t row) {
    const std::size_t side = row < input_.reference().size() ? 0 : 1;
    row -= side * input_.reference().size();
    std::vector<std::string> parts;
    for (TextReader& reader : readers_[side])
      reader.read({row, row + 1}, [&](std::uint64_t /*row*/, Texts texts) { parts.emplace_back(texts[0]); });
    if (!parts.empty()) return fmt::to_string(fmt::join(parts, ","));

    const Shape* shape = &input_.reference().shape();
    if (const std::optional<PlannedFiles>& files = input_.plan().files) {
      for (; row - file_start_ >= volume(files->shapes[0][file_]); ++file_)
        file_start_ += volume(files->shapes[0][file_]);
      row -= file_start_;
      shape = &files->shapes[0][file_];
    }
    // The files of a set of images have a first dimension only to stack along.
    const Shape own = shape->size() > 2 && shape->front() == 1 && input_.plan().files
                          ? Shape(shape->begin() + 1, shape->end())
                          : *shape;
    Shape index = boxes_of_run(own, row, 1).front().start;
    const Shape origin = input_.reference().origin();
    for (std::size_t back = 1; back <= std::min(index.size(), origin.size()); ++back)
      index[index.size() - back] += origin[origin.size() - back];
    return index.size() == 1 ? std::to_string(index[0]) : fmt::format("[{}]", fmt::join(index, ", "));
  }

 private:
  const LinedUp& input_;
  BySide<std::vector<TextReader>> readers_;
  std::size_t file_ = 0;
  std::uint64_t file_start_ = 0;
};

}  // namespace

void locate(std::size_t most, const LinedUp& input, const std::optional<Renaming>& renaming, Reading* reading,
            const Run& run) {
  const SoughtCells sought = from_root(run.ranks, [&] { return second_parts(most, *reading); });
  std::unique_ptr<Items> items;
  std::optional<CellSeeker> seeker;
  run.read([&] {
    items = input.items({0, 1}, run.execution, {}, renaming);
    for (std::size_t side = 0; side < 2 && input.is_joined(); ++side) {
      const auto first = static_cast<Key>(side * input.reference().size());
      items->sides[side].rows.emplace(line_numbers("", input.plan().items[side], first), nullptr,
                                      run.execution);
    }
    seeker.emplace(sought, *items, input.plan().files.has_value());
  });
  if (!sought.clusters.empty()) {
    input.stream(*items, {run.options.all_items, run.options.all_items}, [&](const ItemStream& stream) {
      std::atomic<std::uint64_t> done = 0;
      run.execution.for_each(run.execution.threads(), [&](std::size_t /*task*/, unsigned /*worker*/) {
        stream.drain([&](const ItemBlock& block) {
          run.execution.report({"locating", done += size(block.reference.keys), stream.length});
          seeker->look_in(block);
        });
      });
    });
  }
  const auto shares = from_each(run.ranks, [&] { return seeker.value().rows(); });
  run.ranks.on_root([&] {
    std::multimap<std::uint64_t, std::size_t> cells;  // by row
    for (std::size_t cell = 0; cell < sought.clusters.size(); ++cell) {
      std::uint64_t first = nowhere;
      for (const auto& rows : shares) first = std::min(first, rows[cell]);
      if (first != nowhere) cells.emplace(first, cell);
    }
    auto& places = reading->places.emplace();
    RowNamer namer(input);
    for (const auto& [row, cell] : cells)
      places[sought.clusters[cell].first][sought.clusters[cell].second] = namer.name(row);
  });
  run.check_inputs();
}

}  // namespace clustcmp
