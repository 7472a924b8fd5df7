#pragma once

#include <deque>

#include "engine/join/join.hpp"

namespace clustcmp {

/// One source's columns, in one order.
struct SideColumns {
  std::deque<KeyedColumn> labels;
  std::array<std::optional<KeyedColumn>, extra::kinds> extras;
  std::optional<KeyedColumn> rows;  // their numbers, if a join has to carry them
};

/// The columns to read. If both sides have an extra, the candidate's is for the items that the reference
/// lacks.
struct Items {
  std::array<SideColumns, 2> sides;
  Marks marks;

  [[nodiscard]] KeyedColumn& reference() { return sides[0].labels.front(); }
  [[nodiscard]] std::deque<KeyedColumn>& candidates() { return sides[1].labels; }
  /// Null if neither side has it.
  [[nodiscard]] KeyedColumn* extra(extra::Kind kind);
};

/// Some items, whose keys last while the block is visited.
struct ItemBlock {
  LabelRun reference;
  std::function<LabelRun(std::size_t candidate)> candidate;
  std::span<const std::uint32_t> masked;  // ascending places
  std::optional<LabelRun> groups;
  /// As CountReader::read. Empty if each entry is one item.
  std::function<std::span<const Count>(std::span<const std::uint32_t> dropped)> counts;
  /// An entry's row in the reference. In a join it needs SideColumns::rows.
  std::function<std::uint64_t(std::size_t place)> row;
  bool is_joined = false;  // and so in no order
};

using VisitItems = std::function<void(const ItemBlock&)>;

/// One thread's way to read columns that line up by position.
class ItemReader {
 public:
  explicit ItemReader(Items& items);
  void read(const Box& box, const VisitItems& visit);

 private:
  KeyedColumn::Reader reference_;
  std::vector<KeyedColumn::Reader> candidates_;
  KeyedColumn::Reader mask_;
  KeyedColumn::Reader groups_;
  std::optional<CountReader> counts_;
  std::vector<std::uint32_t> masked_;
};

/// Some of this rank's items.
struct ItemStream {
  /// Passes blocks to its argument until none is left. Threads call it at the same time.
  std::function<void(const VisitItems&)> drain;
  std::uint64_t length = 0;  // about how many
};

/// Gives `take` this rank's share of items that go by position. It does not communicate.
void walk_items(Items& items, const Crew& crew, const std::function<void(const ItemStream&)>& take);

/// Collective. The same for items that are joined by id, in one stream or several. The one-sided items of the
/// sides that it `keeps` have Marks::absent on the other.
OneSided join_items(Items& items, const JoinIds& ids, std::array<bool, 2> keeps, const Run& run,
                    const std::function<void(const ItemStream&)>& take);

}  // namespace clustcmp
