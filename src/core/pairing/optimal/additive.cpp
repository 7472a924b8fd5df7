// Two cells of a row give the difference of their columns' parts. A union-find with potentials chains those
// differences, and each cell that closes a cycle tests them.

#include "core/pairing/optimal/additive.hpp"

#include <optional>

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

  /// Notes that the part of `second` is that of `first` plus `difference`.
  void relate(ClusterId first, ClusterId second, double difference) {
    Place larger = find(first);
    Place smaller = find(second);
    double gap = difference + larger.part - smaller.part;
    if (larger.root == smaller.root) {
      ++cycles_;
      misfits_ += gap == 0 ? 0 : 1;
      return;
    }
    if (larger.size < smaller.size) {
      std::swap(larger, smaller);
      gap = -gap;
    }
    places_[smaller.root] = {gap, larger.root, 0};
    places_[larger.root].size += smaller.size;
  }

  [[nodiscard]] std::size_t cycles() const { return cycles_; }
  [[nodiscard]] std::size_t misfits() const { return misfits_; }

 private:
  Buffer<Place> places_;
  std::size_t cycles_ = 0;
  std::size_t misfits_ = 0;  // among those
};

/// Goes round the rows from `start`. Nothing if too many cells misfit.
template <class Weight>
std::optional<ColumnParts> fit_from(const Problem<Weight>& problem, std::size_t start) {
  constexpr std::size_t ahead = 16;
  constexpr std::size_t early_misfits = 64;
  constexpr std::size_t cycles_per_misfit = 8;
  const Graph<Weight>& graph = problem.graph;
  ColumnParts parts(problem.columns.size());
  for (std::size_t step = 0; step < problem.rows.size(); ++step) {
    const std::size_t row = (start + step) % problem.rows.size();
    const std::uint64_t first = graph.starts[row];
    for (std::uint64_t cell = first + 1; cell < graph.starts[row + 1]; ++cell) {
      if (cell + ahead < graph.columns.size()) parts.prefetch_column(graph.columns[cell + ahead]);
      parts.relate(graph.columns[first], graph.columns[cell],
                   static_cast<double>(graph.weights[cell]) - static_cast<double>(graph.weights[first]));
    }
    if (parts.misfits() > early_misfits + parts.cycles() / cycles_per_misfit) return std::nullopt;
    problem.meter.count(graph.starts[row + 1] - first);
  }
  return parts.misfits() <= parts.cycles() / cycles_per_misfit ? std::optional(std::move(parts))
                                                               : std::nullopt;
}

/// One odd cell that happens to join two large sets leads a whole set astray. In another order it closes a
/// cycle.
template <class Weight>
std::optional<ColumnParts> fit_parts(const Problem<Weight>& problem) {
  constexpr std::size_t attempts = 3;
  constexpr std::size_t cycles_per_harmless_misfit = 4096;
  std::optional<ColumnParts> best = fit_from(problem, 0);
  for (std::size_t attempt = 1; attempt < attempts; ++attempt) {
    if (!best || best->misfits() <= best->cycles() / cycles_per_harmless_misfit) break;
    std::optional<ColumnParts> other = fit_from(problem, attempt * problem.rows.size() / attempts);
    if (other && other->misfits() < best->misfits()) best = std::move(other);
  }
  return best;
}

}  // namespace

template <class Weight>
void start_from_column_parts(const Problem<Weight>& problem) {
  constexpr std::size_t columns_per_outlier = 256;
  // With few cycles any weights would fit, and the searches are short anyway. Level rows give parts of 0.
  const std::size_t clusters = std::size_t{problem.rows.size()} + problem.columns.size();
  if (problem.graph.columns.size() <= clusters + clusters / 2 || has_mostly_level_rows(problem.graph)) return;
  std::optional<ColumnParts> fitted = fit_parts(problem);
  if (!fitted || !has_headroom(problem.graph.weights)) return;
  ColumnParts& parts = *fitted;

  struct Member {
    double part;
    ClusterId root;
    ClusterId column;
  };
  Buffer<Member> members(problem.columns.size());
  for (ClusterId column = 0; column < members.size(); ++column) {
    const ColumnParts::Place place = parts.find(column);
    members[column] = {place.part, place.root, column};
  }
  radix_sort(members, [](const Member& member) { return std::uint64_t{member.root}; });
  const auto largest = static_cast<double>(std::ranges::max(problem.graph.weights));
  // Each set's least part becomes 0, but for the few that a misfit may have led astray.
  for (std::span<Member> rest(members); !rest.empty();) {
    const std::span set = rest.first(parts.find(rest[0].root).size);
    rest = rest.subspan(set.size());
    const auto least = set.begin() + set.size() / columns_per_outlier;
    std::ranges::nth_element(set, least, {}, &Member::part);
    for (const Member& member : set)
      problem.columns.duals[member.column] =
          static_cast<Weight>(std::clamp(member.part - least->part, 0.0, largest));
  }
}

template void start_from_column_parts(const Problem<Count>&);
template void start_from_column_parts(const Problem<double>&);

}  // namespace clustcmp
