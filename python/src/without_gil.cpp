#include "without_gil.hpp"

#include <nanobind/nanobind.h>

#include <atomic>
#include <future>

#include "clustcmp/core/base/error.hpp"

namespace clustcmp::python {
namespace {

/// Smaller work is over too soon to pay for a thread, or to need stopping.
constexpr std::uint64_t least_long_work = 1 << 16;
constexpr std::chrono::milliseconds signal_check_interval(20);

struct Interrupted {};

bool handler_raised() {
  const nanobind::gil_scoped_acquire gil;
  return PyErr_CheckSignals() != 0;
}

/// Only the calling thread can run signal handlers, so it watches while another does the work.
/// Returns false if a handler raised an exception.
bool run_watched(unsigned threads, const std::function<void(const Execution&)>& work) {
  std::atomic<bool> interrupted = false;
  const Execution execution(threads, [&](const Progress&) {
    if (interrupted) throw Interrupted();
  });
  std::future<void> done = std::async(std::launch::async, [&] { work(execution); });
  while (done.wait_for(signal_check_interval) != std::future_status::ready) {
    if (!interrupted) interrupted = handler_raised();
  }
  if (!interrupted) done.get();
  return !interrupted;
}

}  // namespace

void run_without_gil(const Effort& effort, const std::function<void(const Execution&)>& work) {
  if (effort.threads && (*effort.threads < 1 || *effort.threads > max_threads)) {
    throw UsageError("threads must be from 1 to " + std::to_string(max_threads) + ", or None for all cores");
  }
  {
    const nanobind::gil_scoped_release released;
    if (effort.size && *effort.size < least_long_work) return work(Execution());
    if (run_watched(effort.threads ? *effort.threads : usable_cores(), work)) return;
  }
  throw nanobind::python_error();
}

}  // namespace clustcmp::python
