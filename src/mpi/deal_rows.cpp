#include "mpi/deal_rows.hpp"

#include "mpi/label_parcels.hpp"

namespace clustcmp {
namespace {

/// Appends the sum of all parcels to `sums`. Merging them in pairs touches a cell once for each halving.
void add_parcels(Parcels& parcels, Parcels& spare, RowMerger& merger, Buffer<Word>& sums) {
  for (int count = 0; (count = static_cast<int>(parcels.starts.size()) - 1) > 2; std::swap(parcels, spare)) {
    spare.words.clear();
    spare.starts.assign(1, 0);
    for (int left = 0; left < count; left += 2) {
      if (left + 1 == count) parcels.starts.push_back(parcels.starts.back());
      merger.merge(parcels.of(left), parcels.of(left + 1), no_cluster, RowWriter(spare.words));
      spare.starts.push_back(spare.words.size());
    }
  }
  merger.merge(parcels.of(0), parcels.of(1), no_cluster, RowWriter(sums));
}

}  // namespace

PlacedRows::PlacedRows(Matrix<Count> counts, Buffer<ClusterId> row_places, Buffer<ClusterId> column_places,
                       ClusterId column_count)
    : counts_(std::move(counts)),
      places_(std::move(row_places)),
      column_count_(column_count),
      move_(std::move(column_places)),
      moved_(column_count),
      form_(column_count) {}

ClusterId PlacedRows::write(Range rows, RowWriter writer) {
  constexpr std::size_t ahead = 32;
  const bool keeps_columns = counts_.columns() == column_count_;
  const MatrixArrays<Count>& arrays = counts_.arrays();
  ClusterId row = std::ranges::lower_bound(places_, rows.begin) - places_.begin();
  for (; row < places_.size() && places_[row] < rows.end; ++row) {
    RowView<Count> cells = counts_.row(row);
    if (!keeps_columns) {
      const std::size_t last = std::min(arrays.starts[row + 1] + ahead, arrays.columns.size());
      for (std::size_t cell = last - std::min(ahead, cells.columns.size()); cell < last; ++cell)
        move_.prefetch(arrays.columns[cell]);
      cells = form_.smallest_form(moved_.moved(cells, move_));
    }
    if (!writer.append(places_[row], cells)) return places_[row];
  }
  return rows.end;
}

DealtRows deal_rows(PlacedRows& local, ClusterId row_count, std::size_t range_words, const Ranks& ranks) {
  const Labels borders = find_borders<NumberParcel>(
      ranks.is_root() ? 0 : local.counts().rows(), [&](ClusterId row) { return local.places()[row]; },
      [&](ClusterId row) { return row_words(local.counts().row(row)); }, range_words, ranks);
  const std::uint64_t ranges = borders.size() + 1;
  const std::uint64_t owners = std::min<std::uint64_t>(ranges, ranks.size() - 1);
  const auto first_row = [&](std::uint64_t range) -> std::uint64_t {
    if (range == 0) return 0;
    return range == ranges ? row_count : borders.number(range - 1);
  };

  DealtRows dealt;
  for (std::uint64_t owner = 0; owner < owners; ++owner) {
    const Range own = even_part(ranges, owner, owners);
    dealt.owned.push_back({first_row(own.begin), first_row(own.end)});
  }
  RowMerger merger(local.column_count());
  Parcels sent;
  Parcels received;
  for (std::uint64_t round = 0; round < divide_up(ranges, owners); ++round) {
    ranks.all_or_none([&] {
      fill_parcels(sent, ranks, [&](std::uint64_t rank, Buffer<Word>& parcel) {
        if (ranks.is_root() || rank == 0 || rank > owners) return;
        const Range own = even_part(ranges, rank - 1, owners);
        if (const std::uint64_t range = own.begin + round; range < own.end)
          local.write({first_row(range), first_row(range + 1)}, RowWriter(parcel));
      });
    });
    ranks.exchange(sent, received);
    ranks.all_or_none([&] { add_parcels(received, sent, merger, dealt.sums); });
  }
  return dealt;
}

}  // namespace clustcmp
