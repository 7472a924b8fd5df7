#include "mpi/reduce.hpp"

#include <array>
#include <optional>

#include "clustcmp/core/table/matrix_builder.hpp"
#include "mpi/check.hpp"
#include "mpi/deal_rows.hpp"
#include "mpi/page_reducer.hpp"
#include "mpi/unite_labels.hpp"

namespace clustcmp {
namespace {

/// What the ranks' rows take, in words.
struct Load {
  std::uint64_t total = 0;
  std::uint64_t largest_share = 0;
  std::uint64_t longest_rows = 0;  // of each rank, together
  std::uint64_t long_rows = 0;     // those that would be narrow if every rank added as much
  std::uint64_t most_other_cells = 0;
};

/// Collective.
Load load_of(const PlacedRows& local, const Ranks& ranks) {
  Load own;
  for (ClusterId row = 0; row < local.counts().rows(); ++row) {
    const RowView<Count> cells = local.counts().row(row);
    const std::size_t words = row_words(cells);
    own.total += words;
    own.longest_rows = std::max(own.longest_rows, words);
    if (!cells.narrow.empty() ||
        narrow_is_smaller(cells.columns.size() * ranks.size(), local.column_count())) {
      own.long_rows += words;
    } else {
      own.most_other_cells += cells.columns.size();
    }
  }
  return {ranks.all_sum(own.total), ranks.all_max(own.total), ranks.all_sum(own.longest_rows),
          ranks.all_sum(own.long_rows), ranks.all_max(own.most_other_cells)};
}

/// In a reduction over all ranks each sends the whole sum. That is as good as dealing if the sum is small or
/// each holds most of it, and better if the parts of one row might outweigh it at their owner.
bool pays_to_deal(const Load& load, ClusterId rows, ClusterId columns, ReduceSizes sizes, int ranks) {
  const std::uint64_t full_table = rows * row_words(columns, 0);
  const std::uint64_t least_sum = std::max(load.largest_share, rows * row_words(0, 1));
  return ranks > 2 && load.total > sizes.range && load.total / ranks < full_table / 2 &&
         load.longest_rows < least_sum;
}

/// The communicator of rank 0 and one other. Only those two make it.
class Pair {
 public:
  Pair(const MpiRanks& ranks, int other) {
    const std::array members{0, other};
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Group both = MPI_GROUP_NULL;
    check_mpi(MPI_Comm_group(ranks.communicator(), &all));
    check_mpi(MPI_Group_incl(all, members.size(), members.data(), &both));
    check_mpi(MPI_Comm_create_group(ranks.communicator(), both, 0, &communicator_));
    MPI_Group_free(&both);
    MPI_Group_free(&all);
  }
  Pair(const Pair&) = delete;
  Pair& operator=(const Pair&) = delete;
  ~Pair() { MPI_Comm_free(&communicator_); }

  [[nodiscard]] MpiRanks ranks() const { return MpiRanks(communicator_); }

 private:
  MPI_Comm communicator_ = MPI_COMM_NULL;
};

using WriteRows = decltype(RowFlow::write);

WriteRows writer_of(PlacedRows& local, Range rows, const Ranks& ranks) {
  if (ranks.is_root()) return [rows](RowWriter /*page*/) { return rows.end; };
  return [&local, rows](RowWriter page) mutable { return rows.begin = local.write(rows, page); };
}

WriteRows writer_of(RowReader sums, Range rows) {
  return [sums, rows](RowWriter page) mutable {
    while (sums.row() < rows.end && page.append(sums.words())) sums.advance();
    return std::min<ClusterId>(sums.row(), rows.end);
  };
}

MatrixBuilder reduce_rows(PlacedRows& local, ClusterId rows, const MpiRanks& ranks,
                          const Execution& execution, ReduceSizes sizes) {
  const ClusterId columns = local.column_count();
  const Load load = load_of(local, ranks);
  MatrixBuilder builder(columns);
  ranks.on_root([&] {
    builder.reserve(rows, std::min<std::size_t>(load.long_rows * sizeof(Word) / std::max(1U, columns), rows),
                    2 * load.most_other_cells);
  });
  // Rank 0 is the last to finish, so it spares its own rows the way through the pages.
  ClusterId merged = 0;
  const auto take = [&](RowReader sums, ClusterId end) {
    local.add_to(sums, {merged, end}, builder);
    merged = end;
    execution.report({"merging", merged, rows});
  };
  const auto page_for = [&](std::size_t words) { return std::clamp<std::size_t>(words, 1, sizes.page); };

  if (!pays_to_deal(load, rows, columns, sizes, ranks.size())) {
    reduce_pages({0, rows}, columns, {writer_of(local, {0, rows}, ranks), take}, page_for(load.total), ranks);
    return builder;
  }
  const DealtRows dealt = deal_rows(local, rows, sizes.range, ranks);
  for (int owner = 1; owner <= std::ssize(dealt.owned); ++owner) {
    const Range owned = dealt.owned[owner - 1];
    // The two agree on a failure between themselves first, so neither is left waiting for the other.
    ranks.all_or_none([&] {
      if (!ranks.is_root() && ranks.rank() != owner) return;
      const Pair pair(ranks, owner);
      const WriteRows write =
          ranks.is_root() ? writer_of(local, owned, ranks) : writer_of(RowReader(dealt.sums, columns), owned);
      reduce_pages(owned, columns, {write, take}, page_for(pair.ranks().all_max(dealt.sums.size())),
                   pair.ranks());
    });
  }
  return builder;
}

}  // namespace

LabelledCounts reduce_counts(LabelledCounts local, const MpiRanks& ranks, const Execution& execution,
                             ReduceSizes sizes) {
  if (ranks.size() == 1) return local;
  UnitedLabels rows = unite_labels(std::exchange(local.reference, {}), ranks, sizes.range);
  UnitedLabels columns = unite_labels(std::exchange(local.candidate, {}), ranks, sizes.range);
  std::optional<PlacedRows> own;
  ranks.all_or_none([&] {
    own.emplace(std::move(local.counts), std::move(rows.places), std::move(columns.places), columns.size);
  });
  MatrixBuilder builder = reduce_rows(own.value(), rows.size, ranks, execution, sizes);
  LabelledCounts sum;
  ranks.on_root([&] {
    sum = {std::move(rows.labels), std::move(columns.labels), std::move(builder).finish()};
  });
  return sum;
}

}  // namespace clustcmp
