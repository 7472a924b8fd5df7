#include "clustcmp/core/base/execution.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "clustcmp/core/base/memory.hpp"
#include "clustcmp/core/base/range.hpp"

namespace clustcmp {
namespace {

/// The most threads, up to `wanted`, whose stacks and heaps reserve a small share of the free address space.
unsigned affordable_threads(unsigned wanted) {
  constexpr std::uint64_t share = 4;
  constexpr std::uint64_t heap_bytes = 64 << 20;  // glibc's malloc reserves this for each new thread
  const auto room = wanted > 1 ? free_address_bytes() : std::nullopt;
  if (!room) return wanted;
  pthread_attr_t defaults;
  std::size_t stack_bytes = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &stack_bytes);
  pthread_attr_destroy(&defaults);
  return std::min<std::uint64_t>(wanted, 1 + *room / share / (stack_bytes + heap_bytes));
}

}  // namespace

Execution::Execution(unsigned threads, Observer observer)
    : threads_(affordable_threads(threads)), observer_(std::move(observer)) {}

Execution Execution::within(std::string part) const {
  return Execution(threads_, [whole = *this, part = std::move(part)](const Progress& progress) {
    whole.report({part + ": " + std::string(progress.stage), progress.done, progress.total});
  });
}

void Execution::for_each(std::size_t tasks, const std::function<void(std::size_t, unsigned)>& work) const {
  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_task = tasks;
  const auto run = [&](unsigned worker) {
    for (std::size_t task = next++; task < tasks; task = next++) {
      try {
        work(task, worker);
      } catch (...) {
        next = tasks;
        const std::scoped_lock lock(failure_mutex);
        if (task > failed_task) continue;
        failed_task = task;
        failure = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    try {
      for (unsigned worker = 1; worker < std::min<std::size_t>(threads_, tasks); ++worker) {
        helpers.emplace_back(run, worker);
      }
    } catch (const std::system_error&) {
      // The system has no more threads to give, so those that started take all the tasks.
    }
    run(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void Execution::for_ranges(std::size_t count, std::size_t grain,
                           const std::function<void(std::size_t, std::size_t)>& work) const {
  for_each(divide_up(count, grain), [&](std::size_t task, unsigned /*worker*/) {
    work(task * grain, std::min(count, (task + 1) * grain));
  });
}

unsigned usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0)
    return std::max(1U, std::thread::hardware_concurrency());
  return CPU_COUNT(&cores);
}

}  // namespace clustcmp
