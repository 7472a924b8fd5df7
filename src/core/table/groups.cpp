#include "clustcmp/core/table/groups.hpp"

#include "clustcmp/core/base/limits.hpp"
#include "clustcmp/core/base/radix_sort.hpp"
#include "clustcmp/core/table/matrix_builder.hpp"
#include "core/count/key_index.hpp"

namespace clustcmp {
namespace {

/// Appends a row with its columns in new places, which keep their order.
class RowCopier {
 public:
  explicit RowCopier(ClusterId column_count) : builder_(column_count) {}

  void append(const RowView<Count>& row, auto place_of) {
    columns_.clear();
    counts_.clear();
    row.for_each([&](ClusterId column, Count count) {
      columns_.push_back(place_of(column));
      counts_.push_back(count);
    });
    builder_.append({{}, columns_, counts_});
  }
  [[nodiscard]] Matrix<Count> finish() && { return std::move(builder_).finish(); }

 private:
  MatrixBuilder builder_;
  std::vector<ClusterId> columns_;
  std::vector<Count> counts_;
};

}  // namespace

LabelledCounts GroupedCounts::of_group(std::size_t group) const {
  LabelledCounts own{parts.reference.empty_like(), parts.candidate.empty_like()};
  KeyIndex seen;
  for (ClusterId row = starts[group]; row < starts[group + 1]; ++row) {
    own.reference.append(parts.reference, clusters[row]);
    parts.counts.row(row).for_each([&](ClusterId column, Count /*count*/) { seen.insert(column); });
  }
  Buffer<Key> columns = seen.keys();
  radix_sort(columns, ascending_order);
  Buffer<ClusterId> places(columns.size());
  for (const Key column : columns) {
    places[seen.find(column)] = own.candidate.size();
    own.candidate.append(parts.candidate, column);
  }
  RowCopier copier(columns.size());
  for (ClusterId row = starts[group]; row < starts[group + 1]; ++row)
    copier.append(parts.counts.row(row), [&](ClusterId column) { return places[seen.find(column)]; });
  own.counts = std::move(copier).finish();
  return own;
}

LabelledCounts GroupedCounts::of_all(const Execution& execution) const {
  return {parts.reference, parts.candidate,
          regroup(parts.counts, {clusters, parts.reference.size()},
                  ClusterMap::keeping(parts.candidate.size()), execution)};
}

Table side_by_side(std::span<const Table* const> tables, const Execution& execution) {
  LabelledCounts all{tables.front()->reference().empty_like(), tables.front()->candidate().empty_like()};
  std::array<std::uint64_t, 2> sizes{};
  for (const Table* table : tables) sizes = {sizes[0] + table->rows(), sizes[1] + table->columns()};
  RowCopier copier(checked_clusters(sizes[1]));
  all.reference.reserve(checked_clusters(sizes[0]));
  for (const Table* table : tables) {
    for (ClusterId row = 0; row < table->rows(); ++row) {
      all.reference.append(table->reference(), row);
      copier.append(table->row(row),
                    [before = all.candidate.size()](ClusterId column) { return before + column; });
    }
    for (ClusterId column = 0; column < table->columns(); ++column)
      all.candidate.append(table->candidate(), column);
  }
  all.counts = std::move(copier).finish();
  return Table(std::move(all), execution);
}

}  // namespace clustcmp
