#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace clustcmp {

/// The most that a user may ask for.
inline constexpr int max_threads = 4096;

struct Progress {
  std::string_view stage;
  std::uint64_t done = 0;
  std::uint64_t total = 0;  // 0 if unknown
};

/// How work runs: on how many threads, and who hears of its progress. No result depends on it.
class Execution {
 public:
  /// Is called often and from any thread. It may throw to stop the work.
  using Observer = std::function<void(const Progress&)>;

  /// Under a limit on the address space (ulimit -v) it may take fewer threads, to leave room for the data.
  explicit Execution(unsigned threads = 1, Observer observer = {});

  [[nodiscard]] unsigned threads() const { return threads_; }
  [[nodiscard]] Execution with_threads(unsigned threads) const { return Execution(threads, observer_); }
  /// The execution for one part of a job, whose name then opens each stage of its progress.
  [[nodiscard]] Execution within(std::string part) const;

  /// Runs `work(task, worker)` for each task below `tasks`, handed out in order. Workers are numbered
  /// below threads(), and worker 0 is the caller. After an exception no new task starts, and that of
  /// the lowest failed task is rethrown.
  void for_each(std::size_t tasks, const std::function<void(std::size_t, unsigned)>& work) const;

  /// Runs `work(begin, end)` on the ranges [0, grain), [grain, 2 grain), ... that cover [0, count).
  void for_ranges(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work) const;

  void report(const Progress& progress) const {
    if (observer_) observer_(progress);
  }

 private:
  unsigned threads_;
  Observer observer_;
};

/// The number of cores that this process may run on.
[[nodiscard]] unsigned usable_cores();

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace clustcmp
