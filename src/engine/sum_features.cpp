#include "engine/sum_features.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "ranks/pack.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t block_values = 1 << 16;
constexpr std::size_t private_sums_bytes = std::size_t{256} << 20;  // of all a rank's threads

/// The clusters of one side of the finished table, on every rank.
struct KnownClusters {
  bool is_text = false;
  std::unordered_map<std::string, ClusterId> by_name;
};
CLUSTCMP_PACKED(KnownClusters, is_text, by_name)

KnownClusters share_clusters(const Labels* labels, const Ranks& ranks) {
  KnownClusters known;
  std::string packed;
  ranks.on_root([&] {
    known.is_text = labels->is_text();
    for (ClusterId cluster = 0; cluster < labels->size(); ++cluster)
      known.by_name.emplace(labels->name(cluster), cluster);
    if (ranks.size() > 1) packed = pack(known);
  });
  packed = ranks.broadcast(std::move(packed), 0);
  return ranks.is_root() ? known : unpack_as<KnownClusters>(packed);
}

/// One thread's way to read a column again, as the table's clusters.
class ClusterFinder {
 public:
  ClusterFinder(KeyedColumn& column, const KnownClusters& known)
      : known_(known), coder_(column.coder()), read_(column.reader()) {}

  /// no_cluster for an item whose label is missing, or is not in the table as it was ignored.
  std::span<const ClusterId> read(const Box& box) {
    const LabelRun run = read_(box);
    clusters_.assign(box.size(), 0);
    for (const std::uint32_t place : run.missing) clusters_[place] = no_cluster;
    const auto find_all = [&](auto keys) {
      for (std::size_t place = 0; place < keys.size(); ++place) {
        if (clusters_[place] == no_cluster) continue;
        const auto [entry, is_new] = seen_.try_emplace(keys[place]);
        if (is_new) entry->second = look_up(keys[place]);
        clusters_[place] = entry->second;
      }
    };
    std::visit(find_all, run.keys);
    return clusters_;
  }

 private:
  [[nodiscard]] ClusterId look_up(Key key) const {
    std::string name;
    coder_.spell(key, name);
    if (!known_.is_text) {
      const std::optional<WholeNumber> value = parse_whole_number(name);
      if (!value) return no_cluster;
      name = fmt::to_string(*value);
    }
    const auto found = known_.by_name.find(name);
    return found == known_.by_name.end() ? no_cluster : found->second;
  }

  const KnownClusters& known_;
  const LabelCoder& coder_;
  KeyedColumn::Reader read_;
  std::unordered_map<Key, ClusterId> seen_;
  std::vector<ClusterId> clusters_;
};

FeatureSums sum_rows(const Features& features, Items& items, const std::array<KnownClusters, 2>& known,
                     Range rows, const Execution& execution) {
  const std::size_t width = features.width();
  FeatureSums sums{Points::zeros(known[0].by_name.size(), width),
                   Points::zeros(known[1].by_name.size(), width)};
  if (rows.size() == 0) return sums;
  FeatureReader reader(features);
  ClusterFinder reference(items.reference, known[0]);
  ClusterFinder candidate(items.candidates.front(), known[1]);
  std::optional<CountReader> counts;
  if (items.counts) counts.emplace(*items.counts);
  const std::uint64_t step = std::min(block_values / width + 1, features.columns.front()->grain());
  std::vector<std::uint32_t> dropped;
  for (std::uint64_t first = rows.begin; first < rows.end; first += step) {
    execution.report({"summing features", first - rows.begin, rows.size()});
    const Box box = flat_box(features.rows(), first, std::min(step, rows.end - first));
    const std::array clusters{reference.read(box), candidate.read(box)};
    const auto is_dropped = [&](std::uint32_t i) {
      return clusters[0][i] == no_cluster || clusters[1][i] == no_cluster;
    };
    dropped.clear();
    for (std::uint32_t i = 0; i < box.size(); ++i) {
      if (is_dropped(i)) dropped.push_back(i);
    }
    const std::span<const Count> weights = counts ? counts->read(box, dropped) : std::span<const Count>();
    const Points& points = reader.read({first, first + box.size()});
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      const auto weight = static_cast<double>(counts ? weights[i] : 1);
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
  const std::array known{share_clusters(table != nullptr ? &table->reference() : nullptr, ranks),
                         share_clusters(table != nullptr ? &table->candidate() : nullptr, ranks)};
  const Range share = ranks.share(features.rows());
  const std::size_t bytes =
      (known[0].by_name.size() + known[1].by_name.size()) * features.width() * sizeof(double);
  const std::size_t useful_threads =
      std::min(private_sums_bytes / bytes, share.size() * features.width() / block_values);
  std::vector<FeatureSums> parts(std::clamp<std::size_t>(useful_threads, 1, run.execution.threads()));
  run.read([&] {
    run.execution.for_each(parts.size(), [&](std::size_t part, unsigned /*worker*/) {
      const Range rows = even_part(share.size(), part, parts.size());
      parts[part] =
          sum_rows(features, items, known, {share.begin + rows.begin, share.begin + rows.end}, run.execution);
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
