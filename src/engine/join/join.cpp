#include "engine/join/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "clustcmp/core/base/memory.hpp"
#include "columns/flat_columns.hpp"
#include "columns/scan.hpp"
#include "engine/join/deal.hpp"

namespace clustcmp {
namespace {

ColumnPtr open_ids(const IdColumns& ids, std::span<const StorePtr> stores,
                   const std::vector<bool>& by_value) {
  const Store& store = *stores[ids.store];
  if (ids.keys.empty())
    return line_numbers("the line numbers of " + store.description(), ids.lines, ids.first_line_number);
  std::vector<ColumnPtr> parts(ids.keys.size());
  std::ranges::transform(ids.keys, parts.begin(),
                         [&](const std::string& key) { return store.column(key, ReadAs::cells); });
  return combined_column(std::move(parts), by_value);
}

/// Collective.
HashSplit split_for(const std::array<JoinSide, 2>& sides, const RecordFormat& format, const Run& run) {
  constexpr std::uint64_t partition_bytes = std::uint64_t{768} << 10;  // of both sides
  constexpr std::uint64_t most_partitions = 4096;  // more would not stay in the cache while they fill
  constexpr std::uint64_t share_of_memory = 3;     // the rest is for the table
  constexpr std::uint64_t least_budget = std::uint64_t{16} << 20;
  constexpr std::uint64_t most_passes = 1000;
  std::uint64_t bytes = 0;
  for (const JoinSide& side : sides)
    bytes += side.ids->size() * (format.id_words() + side.columns()) * sizeof(Word);
  const std::uint64_t own_bytes = bytes / run.ranks.size() + 1;
  const std::uint64_t room = std::min(available_memory_bytes() / run.ranks.size_of_node(),
                                      free_address_bytes().value_or(UINT64_MAX));
  const std::uint64_t budget =
      run.options.join_memory.value_or(std::max(room / share_of_memory, least_budget));
  const std::uint64_t passes = run.ranks.all_max((own_bytes - 1) / std::max<std::uint64_t>(budget, 1) + 1);
  if (passes > most_passes) {
    run.fail(
        fmt::format("the join would read its {} MB of rows more than {} times; give it more memory, with {} "
                    "or more ranks",
                    bytes / 1'000'000, most_passes, run.options.wording.option("join-memory")));
  }
  return {passes, static_cast<std::uint64_t>(run.ranks.size()),
          std::min(most_partitions, divide_up(own_bytes / passes + 1, partition_bytes))};
}

}  // namespace

JoinIds::JoinIds(const PlannedJoin& plan, std::span<const StorePtr> stores, const Run& run,
                 const std::array<ColumnPtr, 2>& files) {
  run.read([&] {
    if (plan.are_whole_numbers && !files[0]) {
      columns = {open_ids(plan.left, stores, {false}), open_ids(plan.right, stores, {false})};
      are_integers = !is_text(columns[0]->type()) && columns[0]->type() == columns[1]->type();
    }
    if (!are_integers)
      columns = {open_ids(plan.left, stores, plan.by_value), open_ids(plan.right, stores, plan.by_value)};
    for (std::size_t side = 0; side < 2 && files[0]; ++side)
      columns[side] = combined_column({columns[side], files[side]}, {false, false});
    agree = plan.may_agree && !find_difference(*columns[0], *columns[1], run.crew());
  });
}

OneSided join(const JoinIds& ids, std::array<JoinSide, 2> sides, Marks marks, const Run& run,
              const std::function<void(const MatchStream&)>& take) {
  sides[0].ids = ids.columns[0];
  sides[1].ids = ids.columns[1];
  const RecordFormat format{ids.are_integers, marks};
  const HashSplit split = split_for(sides, format, run);
  const FindingsReport report{sides, format, run};
  const auto share = [&](const JoinSide& side) { return side.ids->size() / split.passes / split.ranks; };
  Findings findings;
  std::mutex mutex;
  for (std::uint64_t pass = 0; pass < split.passes; ++pass) {
    std::deque<Partitions> both;
    run.ranks.all_or_none([&] {
      for (const JoinSide& side : sides)
        both.emplace_back(split, format.id_words(), side.columns(), share(side), run.execution);
    });
    Partitions& left = both[0];
    Partitions& right = both[1];
    const std::array have_empty_ids{deal_records(sides[0], format, split, pass, left, run),
                                    deal_records(sides[1], format, split, pass, right, run)};
    if (have_empty_ids[0] && have_empty_ids[1]) {
      run.fail(fmt::format("{} each have an item without an id; give every item one, or give {}",
                           ids.description(), run.options.wording.flag("by-position")));
    }
    std::atomic<std::size_t> next = 0;
    const auto drain = [&](const std::function<void(Matches)>& sink) {
      Matcher matcher(sides, format);
      for (std::size_t partition = next++; partition < split.partitions; partition = next++) {
        sink(matcher.match(left, right, partition));
        left.release(partition);
        right.release(partition);
      }
      const std::scoped_lock lock(mutex);
      findings.add(matcher.findings());
    };
    run.read([&] {
      run.inputs.check_all();
      take({drain, std::min(share(sides[0]), share(sides[1]))});
    });
    report.check_repeats(findings);
  }
  return report.one_sided(findings);
}

MatchedRows left_rows(const JoinIds& ids, const Run& run) {
  if (ids.agree) return {};
  OneSided one_sided;
  Buffer<std::uint32_t> rows;
  run.read([&] {
    if (std::max(ids.columns[0]->size(), ids.columns[1]->size()) >= no_row)
      throw Error(ids.description() +
                  ": a list of the items, features, and columns in a third file can be joined for at most "
                  "4,294,967,294 ids");
    KeyedColumn left(line_numbers("", ids.columns[0]->size(), 0), nullptr, run.execution);
    KeyedColumn right(line_numbers("", ids.columns[1]->size(), 0), nullptr, run.execution);
    rows.assign(ids.columns[1]->size(), no_row);
    const auto note_rows = [&](Matches matches) {
      for (std::size_t i = 0; i < matches[0].size(); ++i)
        rows[matches[1][i]] = static_cast<std::uint32_t>(matches[0][i]);
    };
    const auto drain = [&](const MatchStream& stream) {
      run.execution.for_each(run.execution.threads(),
                             [&](std::size_t /*task*/, unsigned /*worker*/) { stream.drain(note_rows); });
    };
    const Run alone = run.alone(run.execution);
    one_sided = join(ids, {JoinSide{nullptr, {&left}}, JoinSide{nullptr, {&right}}}, Marks::draw(alone.ranks),
                     alone, drain);
  });
  return {std::make_shared<const Buffer<std::uint32_t>>(std::move(rows)), std::move(one_sided)};
}

}  // namespace clustcmp
