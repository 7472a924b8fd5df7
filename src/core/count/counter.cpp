#include "clustcmp/core/count/counter.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "clustcmp/core/base/limits.hpp"
#include "core/count/freeze.hpp"
#include "core/count/grid_plan.hpp"
#include "core/count/tally.hpp"

namespace clustcmp {
namespace {

/// How many entries a thread counts between looks at the plan.
constexpr std::size_t slice_entries = 1 << 13;
/// How many entries the first grid is fitted to.
constexpr std::size_t sample_entries = 1 << 16;
/// Less work than this does not pay for starting a thread.
constexpr std::uint64_t entries_per_thread = 1 << 17;

Execution threads_for(std::uint64_t entries, const Execution& execution) {
  return execution.with_threads(
      std::min<std::uint64_t>(execution.threads(), entries / entries_per_thread + 1));
}

}  // namespace

/// A cell's count is the sum of its byte in the grid and its entry in the store. When many entries have
/// missed the grid, one thread halts the others and, if that pays, moves everything to a wider grid.
class Counter::State {
 public:
  explicit State(Execution execution) : execution_(std::move(execution)), workers_(execution_.threads()) {}

  [[nodiscard]] const Execution& execution() const { return execution_; }

  void announce(std::uint64_t entries) { workload_.announced += entries; }

  void add(const Block& block, unsigned worker) {
    if (size(block.reference) == 0) return;
    admit(block);
    for (std::size_t first = 0; first < size(block.reference); first += slice_entries) {
      if (planning_) const std::scoped_lock wait(plan_mutex_);
      const auto [repeats, missed] = count(part_of(block, first, slice_entries), workers_[worker]);
      if (repeats > 0) repeats_ += repeats;
      if (missed > 0 && (missed_ += missed) >= next_plan_) plan();
    }
  }

  KeyedCounts freeze() {
    const Execution threads = threads_for(workload_.seen, execution_);
    unless_broken([&] { flush(threads); });
    KeyedCounts counts = combine(sort_into_rows(store_.take(threads), threads), grid_.get());
    counts.items = items_;
    return counts;
  }

 private:
  struct alignas(cache_line) Worker {
    std::mutex counting;
    std::unique_ptr<Tally> tally;
  };

  /// Checks the total before a block is counted, so that no cell can overflow.
  void admit(const Block& block) {
    const std::size_t entries = size(block.reference);
    const WholeNumber items = block.counts.empty()
                                  ? entries
                                  : std::accumulate(block.counts.begin(), block.counts.end(), WholeNumber{0});
    const std::scoped_lock lock(plan_mutex_);
    items_ = checked_items(items_ + items);
    workload_.seen += entries;
    if (workload_.seen == entries)
      grid_ = first_grid(part_of(block, 0, sample_entries), workload_, execution_);
  }

  Tally::Outcome count(const Block& block, Worker& worker) {
    const std::scoped_lock lock(worker.counting);
    Tally::Outcome outcome;
    unless_broken([&] { outcome = tally_of(worker).add(block, grid_.get()); });
    return outcome;
  }

  /// A step that ran out of memory has left its work half done, so no other may follow it.
  void unless_broken(const std::function<void()>& step) {
    if (broken_) throw std::bad_alloc();
    try {
      step();
    } catch (const std::bad_alloc&) {
      broken_ = true;
      throw;
    }
  }

  Tally& tally_of(Worker& worker) {
    if (!worker.tally) worker.tally = std::make_unique<Tally>(store_, execution_.threads());
    return *worker.tally;
  }

  void flush(const Execution& threads) {
    threads.for_each(workers_.size(), [&](std::size_t worker, unsigned /*runner*/) {
      if (workers_[worker].tally) workers_[worker].tally->flush();
    });
  }

  void plan() {
    const std::scoped_lock lock(plan_mutex_);
    if (missed_ < next_plan_) return;
    planning_ = true;
    std::vector<std::unique_lock<std::mutex>> halted;
    halted.reserve(workers_.size());
    for (Worker& worker : workers_) halted.emplace_back(worker.counting);
    unless_broken([&] { widen_if_it_pays(); });
    planning_ = false;
  }

  void widen_if_it_pays() {
    const Execution threads = threads_for(missed_, execution_);
    flush(threads);
    workload_.repeats = repeats_;
    workload_.missed = missed_;
    auto [wider, cells_lacking] = wider_grid(store_, grid_.get(), workload_, threads);
    const bool widened = wider != nullptr;
    if (widened) move_to(std::move(wider), threads);

    // The next look comes when the misses since this one have cost about as much as it did, and could have
    // made a grid pay.
    const std::uint64_t cost =
        store_.size() +
        (grid_ ? grid_->size() / cache_line + grid_->rows().size() + grid_->columns().size() : 0);
    const std::uint64_t wait = widened ? cost : std::max(cost, missed_.load()) / 2;
    next_plan_ = missed_ + std::max<std::uint64_t>({slice_entries, wait, cells_lacking});
  }

  void move_to(std::unique_ptr<Grid> wider, const Execution& threads) {
    ++workload_.widenings;
    if (grid_) wider->copy_from(*grid_);
    grid_ = std::move(wider);
    const Buffer<KeyedCell> cells = store_.take(threads);
    threads.for_each(cells.size() / slice_entries + 1, [&](std::size_t task, unsigned worker) {
      const auto rest = std::span(cells).subspan(task * slice_entries);
      unless_broken(
          [&] { tally_of(workers_[worker]).add(rest.first(std::min(slice_entries, rest.size())), *grid_); });
    });
  }

  Execution execution_;
  CellStore store_;
  std::unique_ptr<Grid> grid_;
  std::vector<Worker> workers_;

  std::mutex plan_mutex_;  // guards the next two
  Count items_ = 0;
  Workload workload_;
  std::atomic<bool> broken_ = false;
  std::atomic<bool> planning_ = false;
  std::atomic<std::uint64_t> repeats_ = 0;
  std::atomic<std::uint64_t> missed_ = 0;
  std::atomic<std::uint64_t> next_plan_ = slice_entries;
};

Counter::Counter(Execution execution) : state_(std::make_unique<State>(std::move(execution))) {}
Counter::Counter(Counter&&) noexcept = default;
Counter& Counter::operator=(Counter&&) noexcept = default;
Counter::~Counter() = default;

void Counter::add(BlockSource& source) {
  struct Stopped {};
  const std::optional<std::uint64_t> length = source.length();
  const Execution threads = threads_for(length.value_or(UINT64_MAX), state_->execution());
  state_->announce(length.value_or(0));
  std::atomic<std::uint64_t> done = 0;
  std::atomic<bool> failed = false;
  threads.for_each(threads.threads(), [&](std::size_t worker, unsigned /*runner*/) {
    try {
      source.drain([&](const Block& block) {
        if (failed) throw Stopped();
        state_->add(block, worker);
        threads.report({"counting", done += size(block.reference), length.value_or(0)});
      });
    } catch (const Stopped&) {
      // Another thread holds the failure to report.
    } catch (...) {
      failed = true;
      throw;
    }
  });
}

void Counter::add(const Block& block) { state_->add(block, 0); }

KeyedCounts Counter::freeze() {
  const std::unique_ptr<State> full = std::exchange(state_, std::make_unique<State>(state_->execution()));
  return full->freeze();
}

}  // namespace clustcmp
