#include "engine/merge_counts.hpp"

#include <map>

#include "ranks/gather.hpp"

namespace clustcmp {
namespace {

constexpr int cluster_bits = 32;

/// Collective. The places of keys, in any order, among the labels of all ranks.
UnitedLabels unite_keys(std::span<const Key> keys, const SideCoding& side, const Crew& crew) {
  DecodedKeys own;
  crew.ranks.all_or_none([&] {
    own = decode_in_any_order(
        keys, [&](Buffer<Key> distinct) { return decode_side(std::move(distinct), side, crew); },
        crew.execution);
  });
  UnitedLabels united = crew.ranks.unite(std::move(own.labels));
  for (ClusterId& place : own.clusters.places) place = place == no_cluster ? place : united.places[place];
  united.places = std::move(own.clusters.places);
  return united;
}

}  // namespace

DecodedKeys decode_side(Buffer<Key> keys, const SideCoding& side, const Crew& crew) {
  const auto absent = std::ranges::lower_bound(keys, side.absent.value_or(0)) - keys.begin();
  const bool has_absent = absent < std::ssize(keys) && keys[absent] == side.absent;
  if (has_absent) keys.erase(keys.begin() + absent);
  const bool is_text = on_any_rank(crew.ranks, [&] {
    return side.stays_text || !side.coder.all_whole_numbers(keys, side.missing) ||
           side.coder.any_zero_padded(keys);
  });
  DecodedKeys decoded;
  crew.ranks.all_or_none([&] {
    decoded = side.coder.decode(std::move(keys), !is_text, crew.execution);
    if (has_absent) {
      decoded.labels.append_unnamed();
      decoded.clusters.places.insert(decoded.clusters.places.begin() + absent, decoded.clusters.size++);
    }
    if (side.keeps_unlabelled) keep_dropped(decoded);
  });
  return decoded;
}

LabelledCounts merge_counts(KeyedCounts keyed, const SideCoding& reference, const SideCoding& candidate,
                            const Crew& crew) {
  DecodedKeys rows = decode_side(std::move(keyed.reference), reference, crew);
  DecodedKeys columns = decode_side(std::move(keyed.candidate), candidate, crew);
  LabelledCounts counts;
  crew.ranks.all_or_none([&] {
    counts = label_counts(std::move(keyed.counts), std::move(rows), std::move(columns), crew.execution);
  });
  return crew.ranks.reduce(std::move(counts), crew.execution);
}

MergedGroups merge_groups(KeyedCounts keyed, GroupKeys& keys, const SideCoding& groups,
                          const SideCoding& reference, const SideCoding& candidate, const Crew& crew) {
  const Ranks& ranks = crew.ranks;
  std::vector<GroupKeys::Parts> parts;
  Buffer<Key> row_keys;
  const auto unite_part = [&](Key GroupKeys::Parts::*part, const SideCoding& side) {
    ranks.all_or_none([&] {
      while (parts.size() < keyed.reference.size())
        parts.push_back(keys.split(keyed.reference[parts.size()]));
      row_keys.resize(parts.size());
      std::ranges::transform(parts, row_keys.begin(), part);
    });
    return unite_keys(row_keys, side, crew);
  };
  UnitedLabels group_of = unite_part(&GroupKeys::Parts::group, groups);
  UnitedLabels cluster_of = unite_part(&GroupKeys::Parts::reference, reference);
  DecodedKeys columns = decode_side(std::move(keyed.candidate), candidate, crew);

  // On the way to rank 0 a row is labelled by its group and cluster. Those that are left out all go to -1.
  LabelledCounts counts;
  const auto shares = from_each(ranks, [&] {
    std::map<ClusterId, std::array<Count, fates>> items;
    for (ClusterId row = 0; row < parts.size(); ++row) {
      Count& sum = items[group_of.places[row]][parts[row].fate];
      keyed.counts.row(row).for_each([&](ClusterId /*column*/, Count count) { sum += count; });
      const bool stays =
          static_cast<Fate>(parts[row].fate) == Fate::compared && cluster_of.places[row] != no_cluster;
      row_keys[row] = stays ? Key{group_of.places[row]} << cluster_bits | cluster_of.places[row] : -1;
    }
    const LabelCoder numbers(LabelType::signed_integer);
    const auto decode = [&](Buffer<Key> distinct) {
      return numbers.decode(std::move(distinct), true, crew.execution);
    };
    counts = label_counts(std::move(keyed.counts), decode_in_any_order(row_keys, decode, crew.execution),
                          std::move(columns), crew.execution);
    return items;
  });
  counts = ranks.reduce(std::move(counts), crew.execution);

  MergedGroups merged;
  ranks.on_root([&] {
    merged.items.resize(group_of.size);
    for (const auto& share : shares) {
      for (const auto& [group, items] : share)
        std::ranges::transform(merged.items[group], items, merged.items[group].begin(), std::plus());
    }
    for (ClusterId row = 0; row < counts.reference.size(); ++row) {
      const auto label = static_cast<Key>(counts.reference.number(row));
      merged.counts.clusters.push_back(static_cast<ClusterId>(label));
      merged.counts.starts.resize((label >> cluster_bits) + 1, row);
    }
    merged.counts.starts.resize(group_of.size + 1, counts.reference.size());
    merged.counts.parts = {std::move(cluster_of.labels), std::move(counts.candidate),
                           std::move(counts.counts)};
    merged.labels = std::move(group_of.labels);
  });
  return merged;
}

}  // namespace clustcmp
