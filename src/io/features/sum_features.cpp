#include "io/features/sum_features.hpp"

#include <algorithm>

#include "io/features/cluster_finder.hpp"

namespace clustcmp {
namespace {

constexpr std::size_t block_values = 1 << 16;
constexpr std::size_t private_sums_bytes = std::size_t{256} << 20;  // of all a rank's threads

/// An item's clusters. Its weight is 0 if it is left out.
struct Member {
  ClusterId row = 0;
  ClusterId column = 0;
  double weight = 0;
};

using Sides = std::array<KnownClusters, 2>;

class MemberReader {
 public:
  MemberReader(const LinedUp& items, const Sides& known)
      : reference_(*items.reference, known[0]),
        candidate_(*items.candidate, known[1]),
        count_coder_(items.counts ? items.counts->type() : LabelType::signed_integer),
        counts_(items.counts ? items.counts->reader(count_coder_) : nullptr) {}

  std::span<const Member> read(std::uint64_t first, std::size_t count) {
    const std::span<const ClusterId> rows = reference_.read(first, count);
    const std::span<const ClusterId> columns = candidate_.read(first, count);
    members_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      members_[i] = {rows[i], columns[i], rows[i] == no_cluster || columns[i] == no_cluster ? 0.0 : 1.0};
    }
    if (!counts_) return members_;
    const WholeNumber offset = count_coder_.type() == LabelType::unsigned_integer ? unsigned_key_offset : 0;
    const auto weigh = [&](auto keys) {
      for (std::size_t i = 0; i < count; ++i) members_[i].weight *= static_cast<double>(keys[i] + offset);
    };
    std::visit(weigh, counts_->read(first, count).keys);
    return members_;
  }

 private:
  ClusterFinder reference_;
  ClusterFinder candidate_;
  LabelCoder count_coder_;
  std::unique_ptr<LabelReader> counts_;
  std::vector<Member> members_;
};

class Summer {
 public:
  Summer(const LinedUp& items, const Sides& known, const Ranks& ranks, const Execution& execution)
      : items_(items),
        features_(*items.features),
        known_(known),
        share_(ranks.share(features_.size)),
        execution_(execution) {}

  FeatureSums sum() {
    if (items_.aligned_by == "id" || items_.feature_rows) sort_members();
    const std::size_t bytes =
        (known_[0].by_name.size() + known_[1].by_name.size()) * features_.width * sizeof(double);
    const std::size_t useful_threads =
        std::min(private_sums_bytes / bytes, share_.size() * features_.width / block_values);
    std::vector<FeatureSums> parts(std::clamp<std::size_t>(useful_threads, 1, execution_.threads()));
    execution_.for_each(parts.size(), [&](std::size_t part, unsigned /*worker*/) {
      parts[part] = sum_part(even_part(share_.size(), part, parts.size()), part == 0);
    });
    for (const FeatureSums& part : std::span(parts).subspan(1)) {
      for (const auto side : {&FeatureSums::reference, &FeatureSums::candidate}) {
        Buffer<double>& total = (parts[0].*side).values;
        std::ranges::transform(total, (part.*side).values, total.begin(), std::plus());
      }
    }
    return std::move(parts[0]);
  }

 private:
  /// After a join the labels are put in the features' order, as they are far smaller.
  void sort_members() {
    sorted_.assign(share_.size(), Member());
    const std::uint64_t places = items_.reference->size();
    MemberReader reader(items_, known_);
    for (std::size_t place = 0; place < places;) {
      for (const Member& member : reader.read(place, std::min<std::uint64_t>(block_values, places - place))) {
        const std::uint64_t row = items_.feature_rows ? (*items_.feature_rows)[place] : place;
        ++place;
        if (row >= share_.begin && row < share_.end) sorted_[row - share_.begin] = member;
      }
    }
  }

  [[nodiscard]] FeatureSums sum_part(Range part, bool reports) const {
    const std::size_t width = features_.width;
    FeatureSums sums{Points::zeros(known_[0].by_name.size(), width),
                     Points::zeros(known_[1].by_name.size(), width)};
    std::optional<MemberReader> member_reader;
    if (sorted_.empty() && part.size() > 0) member_reader.emplace(items_, known_);
    const FeatureRows::Reader read_features = features_.reader();
    Points block{width};
    for (std::uint64_t begin = part.begin; begin < part.end; begin += block.size()) {
      if (reports) execution_.report({"summing features", begin, part.end});
      const std::size_t count = std::min<std::uint64_t>(block_values / width + 1, part.end - begin);
      const std::uint64_t first = share_.begin + begin;
      const auto members =
          member_reader ? member_reader->read(first, count) : std::span(sorted_).subspan(begin, count);
      block.values.resize(count * width);
      read_features(first, block.values);
      for (std::size_t i = 0; i < count; ++i) {
        if (members[i].weight == 0) continue;
        features_.check_finite(first + i, block.row(i));
        sums.reference.add(members[i].row, block.row(i), members[i].weight);
        sums.candidate.add(members[i].column, block.row(i), members[i].weight);
      }
    }
    return sums;
  }

  const LinedUp& items_;
  const FeatureRows& features_;
  const Sides& known_;
  Range share_;  // of the features' rows
  const Execution& execution_;
  Buffer<Member> sorted_;
};

}  // namespace

FeatureSums sum_features(const LinedUp& items, const std::optional<Table>& table, const Ranks& ranks,
                         const Execution& execution) {
  ranks.all_or_none([&] {
    if (table) check_centroid_work(table->rows(), table->columns(), items.features->width);
  });
  const Sides known{share_clusters(table ? &table->reference() : nullptr, ranks),
                    share_clusters(table ? &table->candidate() : nullptr, ranks)};
  FeatureSums sums;
  ranks.all_or_none([&] { sums = Summer(items, known, ranks, execution).sum(); });
  ranks.all_sum(sums.reference.values);
  ranks.all_sum(sums.candidate.values);
  return sums;
}

}  // namespace clustcmp
