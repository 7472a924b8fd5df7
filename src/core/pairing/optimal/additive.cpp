// Two cells of a row give the difference of their columns' parts. A union-find with potentials chains those
// differences, and each cell that closes a cycle tests them.

#include "core/pairing/optimal/additive.hpp"

#include "clustcmp/core/base/radix_sort.hpp"

namespace clustcmp {
namespace {

class ColumnParts {
 public:
  struct Place {
    double part;  // less that of its root
    ClusterId root;
    ClusterId size;  // of a root's set
  };

  explicit ColumnParts(ClusterId columns) : places_(columns) {
    for (ClusterId column = 0; column < columns; ++column) places_[column] = {0, column, 1};
  }

  [[gnu::always_inline]] void prefetch_column(ClusterId column) const { prefetch(places_, column); }

  [[nodiscard]] Place find(ClusterId column) {
    double part = 0;
    while (places_[column].root != column) {
      Place& place = places_[column];
      place.part += places_[place.root].part;
      place.root = places_[place.root].root;
      part += place.part;
      column = place.root;
    }
    return {part, column, places_[column].size};
  }

  /// Notes that the part of `second` is that of `first` plus `difference`. Returns false if it is known not
  /// to be.
  bool relate(ClusterId first, ClusterId second, double difference) {
    Place larger = find(first);
    Place smaller = find(second);
    double gap = difference + larger.part - smaller.part;
    if (larger.root == smaller.root) {
      cycles_ += 1;
      return gap == 0;
    }
    if (larger.size < smaller.size) {
      std::swap(larger, smaller);
      gap = -gap;
    }
    places_[smaller.root] = {gap, larger.root, 0};
    places_[larger.root].size += smaller.size;
    return true;
  }

  [[nodiscard]] std::size_t cycles() const { return cycles_; }

 private:
  Buffer<Place> places_;
  std::size_t cycles_ = 0;
};

template <class Weight>
bool fit_parts(const Market<Weight>& market, ColumnParts& parts) {
  constexpr std::size_t ahead = 16;
  constexpr std::size_t early_misfits = 64;
  constexpr std::size_t cycles_per_misfit = 8;
  const Graph<Weight>& graph = market.graph;
  std::size_t misfits = 0;
  for (ClusterId row = 0; row < market.rows.size(); ++row) {
    const std::uint64_t first = graph.starts[row];
    for (std::uint64_t cell = first + 1; cell < graph.starts[row + 1]; ++cell) {
      if (cell + ahead < graph.columns.size()) parts.prefetch_column(graph.columns[cell + ahead]);
      const double difference =
          static_cast<double>(graph.weights[cell]) - static_cast<double>(graph.weights[first]);
      misfits += parts.relate(graph.columns[first], graph.columns[cell], difference) ? 0 : 1;
    }
    if (misfits > early_misfits + parts.cycles() / cycles_per_misfit) return false;
    market.meter.count(graph.starts[row + 1] - first);
  }
  return misfits <= parts.cycles() / cycles_per_misfit;
}

}  // namespace

template <class Weight>
void start_from_column_parts(const Market<Weight>& market) {
  constexpr std::size_t columns_per_outlier = 256;
  // With few cycles any weights would fit, and the searches are short anyway.
  const std::size_t clusters = std::size_t{market.rows.size()} + market.columns.size();
  if (market.graph.columns.size() <= clusters + clusters / 2) return;
  ColumnParts parts(market.columns.size());
  if (!fit_parts(market, parts) || !has_headroom(market.graph.weights)) return;

  struct Member {
    double part;
    ClusterId root;
    ClusterId column;
  };
  Buffer<Member> members(market.columns.size());
  for (ClusterId column = 0; column < members.size(); ++column) {
    const ColumnParts::Place place = parts.find(column);
    members[column] = {place.part, place.root, column};
  }
  radix_sort(members, [](const Member& member) { return std::uint64_t{member.root}; });
  const auto largest = static_cast<double>(std::ranges::max(market.graph.weights));
  // Each set's least part becomes 0, but for the few that a misfit may have led astray.
  for (std::span<Member> rest(members); !rest.empty();) {
    const std::span set = rest.first(parts.find(rest[0].root).size);
    rest = rest.subspan(set.size());
    const auto least = set.begin() + set.size() / columns_per_outlier;
    std::ranges::nth_element(set, least, {}, &Member::part);
    for (const Member& member : set)
      market.columns.duals[member.column] =
          static_cast<Weight>(std::clamp(member.part - least->part, 0.0, largest));
  }
}

template void start_from_column_parts(const Market<Count>&);
template void start_from_column_parts(const Market<double>&);

}  // namespace clustcmp
