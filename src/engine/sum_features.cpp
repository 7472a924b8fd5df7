#include "engine/sum_features.hpp"

#include <fmt/format.h>

#include <cmath>

#include "clustcmp/core/labels/label_finder.hpp"
#include "ranks/gather.hpp"
#include "ranks/pack_tables.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t block_values = 1 << 16;
constexpr std::size_t private_sums_bytes = std::size_t{256} << 20;  // of all a rank's threads

FeatureSums sum_rows(const Features& features, Items& items, const std::array<Labels, 2>& known,
                     const std::array<LabelFinder, 2>& finders, Range rows, const Execution& execution) {
  const std::size_t width = features.width();
  FeatureSums sums{Points::zeros(known[0].size(), width), Points::zeros(known[1].size(), width)};
  if (rows.size() == 0) return sums;
  FeatureReader reader(features);
  ItemReader item_reader(items);
  std::array<std::vector<ClusterId>, 2> clusters;
  const std::uint64_t step = std::min(block_values / width + 1, features.columns.front()->grain());
  std::vector<std::uint32_t> dropped;
  for (std::uint64_t first = rows.begin; first < rows.end; first += step) {
    execution.report({"summing features", first - rows.begin, rows.size()});
    const Box box = flat_box(features.rows(), first, std::min(step, rows.end - first));
    const auto is_dropped = [&](std::uint32_t i) {
      return clusters[0][i] == no_cluster || clusters[1][i] == no_cluster;
    };
    std::span<const Count> weights;
    item_reader.read(box, [&](const ItemBlock& block) {
      const LabelRun candidate = block.candidate(0);
      finders[0].find(block.reference.keys, block.reference.missing, clusters[0]);
      finders[1].find(candidate.keys, candidate.missing, clusters[1]);
      for (const std::uint32_t place : block.masked) clusters[0][place] = no_cluster;
      dropped.clear();
      for (std::uint32_t i = 0; i < box.size(); ++i) {
        if (is_dropped(i)) dropped.push_back(i);
      }
      weights = block.counts(dropped);
    });
    const Points& points = reader.read({first, first + box.size()});
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      const auto weight = static_cast<double>(weights.empty() ? 1 : weights[i]);
      if (is_dropped(i) || weight == 0) continue;
      reader.check_finite(first + i);
      sums.reference.add(clusters[0][i], points.row(i), weight);
      sums.candidate.add(clusters[1][i], points.row(i), weight);
    }
  }
  return sums;
}

}  // namespace

std::size_t Features::width() const {
  const Shape& shape = columns.front()->shape();
  return columns.size() * volume({shape.begin() + 1, shape.end()});
}

FeatureReader::FeatureReader(const Features& features) : features_(features), points_{features.width()} {
  for (const ColumnPtr& column : features.columns) readers_.push_back(column->reader());
}

const Points& FeatureReader::read(Range rows) {
  first_row_ = rows.begin;
  points_.values.resize(rows.size() * points_.width);
  const std::size_t step = readers_.size();
  const std::size_t per_row = points_.width / step;
  for (std::size_t column = 0; column < step; ++column) {
    double* const values = &points_.values[column];
    std::size_t done = 0;
    const auto copy = [&]<class Value>(std::span<const Value> numbers) {
      if constexpr (std::is_arithmetic_v<Value>) {
        for (std::size_t i = 0; i < numbers.size(); ++i)
          values[(done + i) * step] = static_cast<double>(numbers[i]);
      }
      return std::is_arithmetic_v<Value>;
    };
    const Column& source = *features_.columns[column];
    readers_[column]->read(
        flat_box(source.size(), rows.begin * per_row, rows.size() * per_row), [&](const Piece& piece) {
          if (piece.categories != nullptr || !std::visit(copy, piece.values))
            throw Error(source.description() + " holds no numbers, so it cannot give features");
          for (const std::uint32_t place : piece.missing) values[(done + place) * step] = NAN;
          done += piece.size();
        });
  }
  return points_;
}

void FeatureReader::check_finite(std::uint64_t row) const {
  const std::span<const double> values = points_.row(row - first_row_);
  const auto bad = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  throw Error(fmt::format("{}: feature {} of item {} (both from 1) is {}; fill it in, or leave the item out",
                          features_.description, bad - values.begin() + 1, row + 1,
                          std::isnan(*bad) ? "missing" : "infinite"));
}

FeatureSums sum_features(const Features& features, Items& items, const Table* table, const Run& run) {
  const Ranks& ranks = run.ranks;
  ranks.on_root([&] {
    if (features.width() == 0)
      throw Error(features.description + " holds no numbers, so it cannot give features");
    check_centroid_work(table->rows(), table->columns(), features.width());
  });
  const auto known = from_root(ranks, [&] { return std::array{table->reference(), table->candidate()}; });
  const Range share = ranks.share(features.rows());
  const std::size_t bytes = (known[0].size() + known[1].size()) * features.width() * sizeof(double);
  const std::size_t useful_threads =
      std::min(private_sums_bytes / bytes, share.size() * features.width() / block_values);
  std::vector<FeatureSums> parts(std::clamp<std::size_t>(useful_threads, 1, run.execution.threads()));
  run.read([&] {
    const std::array finders{LabelFinder(known[0], items.reference().coder()),
                             LabelFinder(known[1], items.candidates().front().coder())};
    run.execution.for_each(parts.size(), [&](std::size_t part, unsigned /*worker*/) {
      const Range rows = even_part(share.size(), part, parts.size());
      parts[part] = sum_rows(features, items, known, finders,
                             {share.begin + rows.begin, share.begin + rows.end}, run.execution);
    });
  });
  for (const auto side : {&FeatureSums::reference, &FeatureSums::candidate}) {
    Buffer<double>& total = (parts[0].*side).values;
    for (const FeatureSums& part : std::span(parts).subspan(1))
      std::ranges::transform(total, (part.*side).values, total.begin(), std::plus());
    ranks.all_sum(total);
  }
  return std::move(parts[0]);
}

}  // namespace clustcmp
