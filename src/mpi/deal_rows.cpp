#include "mpi/deal_rows.hpp"

#include "mpi/label_parcels.hpp"

namespace clustcmp {
namespace {

/// Appends the sum of all parcels to `sums`. Merging them in pairs touches a cell once for each halving.
void add_parcels(Parcels& parcels, Parcels& spare, RowMerger& merger, Buffer<Word>& sums) {
  while (parcels.count() > 2) {
    const int count = parcels.count();
    spare.words.clear();
    spare.starts.assign(1, 0);
    for (int left = 0; left < count; left += 2) {
      if (left + 1 == count) parcels.starts.push_back(parcels.starts.back());
      merger.merge(parcels.of(left), parcels.of(left + 1), no_cluster, RowWriter(spare.words));
      spare.starts.push_back(spare.words.size());
    }
    std::swap(parcels, spare);
  }
  merger.merge(parcels.of(0), parcels.of(1), no_cluster, RowWriter(sums));
}

}  // namespace

PlacedRows::PlacedRows(Matrix<Count> counts, Buffer<ClusterId> row_places, Buffer<ClusterId> column_places,
                       ClusterId column_count)
    : counts_(std::move(counts)),
      places_(std::move(row_places)),
      column_count_(column_count),
      moved_(column_count),
      form_(column_count),
      sum_(column_count) {
  if (counts_.columns() == column_count) return;
  if (!counts_.arrays().narrow.empty()) {
    move_.emplace(std::move(column_places));
    return;
  }
  MatrixArrays<Count> arrays = std::move(counts_).arrays();
  for (ClusterId& column : arrays.columns) column = column_places[column];
  arrays.column_count = column_count;
  counts_ = Matrix<Count>(std::move(arrays));
}

RowView<Count> PlacedRows::placed(ClusterId row) {
  return move_ ? form_.smallest_form(moved_.moved(counts_.row(row), *move_)) : counts_.row(row);
}

ClusterId PlacedRows::write(Range rows, RowWriter writer) {
  ClusterId row = std::ranges::lower_bound(places_, rows.begin) - places_.begin();
  for (; row < places_.size() && places_[row] < rows.end; ++row) {
    if (!writer.append(places_[row], placed(row))) return places_[row];
  }
  return rows.end;
}

void PlacedRows::add_to(RowReader sums, Range rows, MatrixBuilder& table) {
  ClusterId own = std::ranges::lower_bound(places_, rows.begin) - places_.begin();
  for (ClusterId row = rows.begin; row < rows.end; ++row) {
    const RowView<Count> here =
        own < places_.size() && places_[own] == row ? placed(own++) : RowView<Count>();
    if (sums.row() != row) {
      table.append(here);
      continue;
    }
    table.append(here.narrow.empty() && here.columns.empty() ? sums.cells() : sum_.sum(here, sums.cells()));
    sums.advance();
  }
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
