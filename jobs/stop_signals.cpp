#include "stop_signals.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "formats/files/output_file.hpp"

namespace clustcmp {
namespace {

struct StopSignal {
  int number;
  const char* name;
};
constexpr StopSignal stop_signals[] = {{SIGTERM, "SIGTERM"}, {SIGINT, "SIGINT"}, {SIGHUP, "SIGHUP"}};

std::atomic<bool> announces_stop = false;

}  // namespace

void watch_stop_signals(bool speaks) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file sizes then fails the write, as a full disk does
  sigset_t watched;
  sigemptyset(&watched);
  for (const StopSignal& signal : stop_signals) {
    struct sigaction inherited {};
    sigaction(signal.number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&watched, signal.number);  // nohup stays in force
  }
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  announces_stop = speaks;
  std::thread([watched, speaks] {
    int number = 0;
    sigwait(&watched, &number);
    const char* name = std::ranges::find(stop_signals, number, &StopSignal::number)->name;
    if (announces_stop) std::fprintf(stderr, "clustcmp: stopped by %s before the job was done\n", name);
    abandon_outputs();
    if (!speaks) wait_for_speaking_task();
    std::_Exit(128 + number);
  }).detach();
}

void silence_stop_signals() { announces_stop = false; }

void wait_for_speaking_task() { std::this_thread::sleep_for(std::chrono::seconds(1)); }

}  // namespace clustcmp
