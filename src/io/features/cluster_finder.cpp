#include "io/features/cluster_finder.hpp"

#include <fmt/format.h>

#include <cstring>

#include "clustcmp/core/labels/number_text.hpp"

namespace clustcmp {

KnownClusters share_clusters(const Labels* labels, const Ranks& ranks) {
  std::string packed;  // each name after its length
  ranks.on_root([&] {
    for (ClusterId cluster = 0; cluster < labels->size(); ++cluster) {
      const std::string name = labels->name(cluster);
      const std::size_t length = name.size();
      packed.append(reinterpret_cast<const char*>(&length), sizeof length).append(name);
    }
  });
  packed = ranks.broadcast(std::move(packed), 0);
  KnownClusters known{ranks.all_max(labels != nullptr && labels->is_text() ? 1 : 0) == 1};
  ranks.all_or_none([&] {
    for (std::size_t place = 0, length = 0; place < packed.size(); place += length) {
      std::memcpy(&length, &packed[place], sizeof length);
      place += sizeof length;
      known.by_name.emplace(packed.substr(place, length), known.by_name.size());
    }
  });
  return known;
}

std::span<const ClusterId> ClusterFinder::read(std::uint64_t first, std::size_t count) {
  const LabelRun run = reader_->read(first, count);
  clusters_.assign(count, 0);
  for (const std::uint32_t place : run.missing) clusters_[place] = no_cluster;
  const auto find_all = [&](auto keys) {
    for (std::size_t place = 0; place < count; ++place) {
      if (clusters_[place] == no_cluster) continue;
      const auto [entry, is_new] = seen_.try_emplace(keys[place]);
      if (is_new) entry->second = look_up(keys[place]);
      clusters_[place] = entry->second;
    }
  };
  std::visit(find_all, run.keys);
  return clusters_;
}

ClusterId ClusterFinder::look_up(Key key) const {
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

}  // namespace clustcmp
