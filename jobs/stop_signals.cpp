#include "stop_signals.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "formats/files/output_file.hpp"

namespace clustcmp {
namespace {

std::atomic<bool> announces_stop = false;

}  // namespace

StopSignals::StopSignals() {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file sizes then fails the write, as a full disk does
  sigemptyset(&signals_);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&signals_, signal);  // nohup stays in force
  }
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

void StopSignals::watch(bool speaks) {
  announces_stop = speaks;
  std::thread([signals = signals_, speaks] {
    int signal = 0;
    sigwait(&signals, &signal);
    if (announces_stop)
      std::fprintf(stderr, "clustcmp: stopped by SIG%s before the job was done\n", sigabbrev_np(signal));
    abandon_outputs();
    // A launcher may kill rank 0 as soon as another rank ends, so those give it time to tidy up.
    if (!speaks) std::this_thread::sleep_for(std::chrono::seconds(1));
    std::_Exit(128 + signal);
  }).detach();
}

void StopSignals::fall_silent() { announces_stop = false; }

}  // namespace clustcmp
