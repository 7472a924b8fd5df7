#include "engine/items.hpp"

#include "engine/item_walk.hpp"

namespace clustcmp {
namespace {

template <class Test>
std::span<const std::uint32_t> find_places(const Keys& keys, Test test, std::vector<std::uint32_t>& places) {
  places.clear();
  const auto find = [&](auto values) {
    std::size_t count = 0;
    for (const Key key : values) count += test(key) ? 1 : 0;
    if (count == 0) return;
    places.resize(count + 1);
    count = 0;
    for (std::uint32_t place = 0; place < values.size(); count += test(values[place++]) ? 1 : 0)
      places[count] = place;
    places.pop_back();
  };
  std::visit(find, keys);
  return places;
}

/// Which of a join's columns is which.
class JoinedColumns {
 public:
  JoinedColumns(Items& items, std::array<bool, 2> keeps) {
    std::size_t place = 0;
    for (const std::size_t side : {0, 1}) {
      SideColumns& own = items.sides[side];
      sides[side].keeps_one_sided = keeps[side];
      if (side == 1) first_candidate = place;
      for (KeyedColumn& labels : own.labels) sides[side].labels.push_back(&labels);
      place += own.labels.size();
      for (auto [column, places] :
           {std::pair(&own.extras[extra::mask], &mask), std::pair(&own.extras[extra::groups], &groups),
            std::pair(&own.rows, &rows)}) {
        if (!*column) continue;
        sides[side].labels.push_back(&**column);
        places->push_back(place++);
      }
      if (std::optional<KeyedColumn>& column = own.extras[extra::counts]) {
        sides[side].counts = &*column;
        counts = place++;
      }
    }
  }

  std::array<JoinSide, 2> sides;
  std::size_t first_candidate = 0;
  std::vector<std::size_t> mask, groups, rows;  // of each side that has one
  std::optional<std::size_t> counts;
};

/// One thread's way to see matches as items.
class MatchReader {
 public:
  MatchReader(const JoinedColumns& layout, Marks marks) : layout_(layout), marks_(marks) {}

  void read(Matches columns, const VisitItems& visit) {
    ItemBlock block{run_of(columns[0], reference_gaps_)};
    block.candidate = [&](std::size_t candidate) {
      return run_of(columns[layout_.first_candidate + candidate], candidate_gaps_);
    };
    if (!layout_.mask.empty()) {
      const auto is_off = [missing = marks_.missing](Key key) { return key == 0 || key == missing; };
      block.masked = find_places(of_either(columns, layout_.mask, mask_), is_off, masked_);
    }
    if (!layout_.groups.empty())
      block.groups = run_of(of_either(columns, layout_.groups, groups_), group_gaps_);
    block.counts = [&](std::span<const std::uint32_t> /*dropped*/) {
      const std::span<const Key> counts = layout_.counts ? columns[*layout_.counts] : std::span<const Key>();
      return std::span(reinterpret_cast<const Count*>(counts.data()), counts.size());
    };
    const auto rows = layout_.rows.empty() ? std::span<const Key>() : of_either(columns, layout_.rows, rows_);
    block.row = [&](std::size_t place) { return rows[place]; };
    block.is_joined = true;
    visit(block);
  }

 private:
  [[nodiscard]] LabelRun run_of(std::span<const Key> keys, std::vector<std::uint32_t>& gaps) const {
    return {keys, find_places(
                      keys, [missing = marks_.missing](Key key) { return key == missing; }, gaps)};
  }

  [[nodiscard]] std::span<const Key> of_either(Matches columns, std::span<const std::size_t> places,
                                               Buffer<Key>& keys) const {
    if (places.size() == 1) return columns[places[0]];
    keys.resize(columns[0].size());
    std::ranges::transform(
        columns[places[0]], columns[places[1]], keys.begin(),
        [absent = marks_.absent](Key left, Key right) { return left != absent ? left : right; });
    return keys;
  }

  const JoinedColumns& layout_;
  Marks marks_;
  std::vector<std::uint32_t> reference_gaps_, candidate_gaps_, group_gaps_, masked_;
  Buffer<Key> mask_, groups_, rows_;  // if both sides have the column
};

}  // namespace

KeyedColumn* Items::extra(extra::Kind kind) {
  for (SideColumns& side : sides) {
    if (std::optional<KeyedColumn>& column = side.extras[kind]) return &*column;
  }
  return nullptr;
}

ItemReader::ItemReader(Items& items) : reference_(items.reference().reader()) {
  for (KeyedColumn& candidate : items.candidates()) candidates_.push_back(candidate.reader());
  if (KeyedColumn* mask = items.extra(extra::mask)) mask_ = mask->reader();
  if (KeyedColumn* groups = items.extra(extra::groups)) groups_ = groups->reader();
  if (KeyedColumn* counts = items.extra(extra::counts)) counts_.emplace(*counts);
}

void ItemReader::read(const Box& box, const VisitItems& visit) {
  ItemBlock block{reference_(box), [&](std::size_t candidate) { return candidates_[candidate](box); }};
  if (mask_)
    block.masked = find_places(
        mask_(box).keys, [](Key key) { return key == 0; }, masked_);
  if (groups_) block.groups = groups_(box);
  block.counts = [&](std::span<const std::uint32_t> dropped) {
    return counts_ ? counts_->read(box, dropped) : std::span<const Count>();
  };
  block.row = [&](std::size_t place) { return box.item(place); };
  visit(block);
}

void walk_items(Items& items, const Crew& crew, const std::function<void(const ItemStream&)>& take) {
  std::vector<const Column*> walked;
  bool is_in_order = false;
  const auto add = [&](const KeyedColumn& column) {
    if (column.rows()) {
      is_in_order = true;
    } else {
      walked.push_back(&column.column());
    }
  };
  for (const SideColumns& side : items.sides) std::ranges::for_each(side.labels, add);
  for (const extra::Kind kind : extra::all) {
    if (const KeyedColumn* column = items.extra(kind)) add(*column);
  }
  ItemWalk walk(walked, is_in_order, crew.ranks, crew.execution.threads());
  const auto drain = [&](const VisitItems& visit) {
    std::optional<ItemReader> reader;  // a thread that gets no items opens no file
    walk.run([&](const Box& box) {
      if (!reader) reader.emplace(items);
      reader->read(box, visit);
    });
  };
  take({drain, walk.size()});
}

OneSided join_items(Items& items, const JoinIds& ids, std::array<bool, 2> keeps, const Run& run,
                    const std::function<void(const ItemStream&)>& take) {
  const JoinedColumns layout(items, keeps);
  return join(ids, layout.sides, items.marks, run, [&](const MatchStream& stream) {
    const auto drain = [&](const VisitItems& visit) {
      MatchReader reader(layout, items.marks);
      stream.drain([&](Matches columns) { reader.read(columns, visit); });
    };
    take({drain, stream.length});
  });
}

}  // namespace clustcmp
