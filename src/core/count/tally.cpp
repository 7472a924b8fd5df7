#include "core/count/tally.hpp"

#include <algorithm>

#include "core/count/key_kernels.hpp"

namespace clustcmp {
namespace {

template <class Work>
auto with_keys(const Block& block, Work work) {
  return std::visit(work, block.reference, block.candidate);
}

Count count_at(const Block& block, std::size_t entry) {
  return block.counts.empty() ? 1 : block.counts[entry];
}

}  // namespace

bool has_long_runs(const Block& block) {
  return block.counts.empty() && with_keys(block, [](auto reference, auto candidate) {
           constexpr std::size_t sample_step = 37;
           constexpr int most_changes = 4;
           int changes = 0;
           for (std::size_t i = 1; i < reference.size() && changes <= most_changes; i += sample_step) {
             changes += reference[i] != reference[i - 1] || candidate[i] != candidate[i - 1];
           }
           return changes <= most_changes;
         });
}

Block part_of(const Block& block, std::size_t first, std::size_t count) {
  count = std::min(count, size(block.reference) - first);
  const auto part = [&](auto keys) { return Keys(keys.subspan(first, count)); };
  return {std::visit(part, block.reference), std::visit(part, block.candidate),
          block.counts.empty() ? block.counts : block.counts.subspan(first, count)};
}

Tally::Outcome Tally::add(const Block& block, Grid* grid) {
  if (grid != nullptr && !dense_) dense_.emplace(*grid, hashed_, threads_);
  Outcome outcome;
  for (std::size_t first = 0; first < size(block.reference); first += step) {
    const Block part = part_of(block, first, step);
    const Block joined = has_long_runs(part) ? join_runs(part) : part;
    outcome.repeats += size(part.reference) - size(joined.reference);
    outcome.missed += grid != nullptr ? add_to_grid(joined, *grid) : add_to_store(joined);
  }
  return outcome;
}

void Tally::add(std::span<const KeyedCell> cells, Grid& grid) {
  in_batches(cells, step, [&](auto part) {
    for (std::size_t i = 0; i < part.size(); ++i) {
      run_references_[i] = part[i].reference;
      run_candidates_[i] = part[i].candidate;
      run_lengths_[i] = part[i].count;
    }
    add(runs(part.size()), &grid);
  });
}

void Tally::flush() {
  if (dense_) dense_->finish();
  dense_.reset();
  hashed_.flush();
}

Block Tally::join_runs(const Block& block) {
  return runs(find_runs(block, run_references_.data(), run_candidates_.data(), run_lengths_.data()));
}

Block Tally::runs(std::size_t count) const {
  return {std::span(run_references_).first(count), std::span(run_candidates_).first(count),
          std::span(run_lengths_).first(count)};
}

std::size_t Tally::add_to_grid(const Block& block, const Grid& grid) {
  const std::size_t entries = size(block.reference);
  const bool all_rows = grid.rows().locate(block.reference, rows_.data());
  const bool all_columns = grid.columns().locate(block.candidate, columns_.data());
  number_cells(rows_.data(), columns_.data(), entries, grid.columns().size(), cells_.data());

  std::size_t placed = entries;
  std::size_t missed = 0;
  const Count* counts = block.counts.data();
  if (!all_rows || !all_columns) {
    placed = 0;
    with_keys(block, [&](auto reference, auto candidate) {
      for (std::size_t i = 0; i < entries; ++i) {
        const bool has_place = (rows_[i] | columns_[i]) != no_cluster;
        const Count count = count_at(block, i);
        cells_[placed] = cells_[i];
        counts_[placed] = count;
        keyed_[missed] = {reference[i], candidate[i], count};
        placed += has_place;
        missed += !has_place && count > 0;
      }
    });
    hashed_.add({keyed_.data(), missed});
    counts = counts_.data();
  }
  if (block.counts.empty()) {
    dense_->add({cells_.data(), placed});
  } else {
    dense_->add({cells_.data(), placed}, {counts, placed});
  }
  return missed;
}

std::size_t Tally::add_to_store(const Block& block) {
  const std::size_t kept = with_keys(block, [this, block](auto reference, auto candidate) {
    std::size_t cells = 0;
    for (std::size_t i = 0; i < reference.size(); ++i) {
      const Count count = count_at(block, i);
      keyed_[cells] = {reference[i], candidate[i], count};
      cells += count > 0;
    }
    return cells;
  });
  hashed_.add({keyed_.data(), kept});
  return kept;
}

}  // namespace clustcmp
