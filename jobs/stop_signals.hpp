#pragma once

#include <csignal>

namespace clustcmp {

/// Ends the process tidily on SIGTERM (Slurm's time limit), SIGINT or SIGHUP.
class StopSignals {
 public:
  /// Holds the signals back. It must come before any thread starts, MPI's included.
  StopSignals();

  /// From now on one of them removes the unfinished outputs and exits with 128 plus its number.
  void watch(bool speaks);
  /// For a job that has already failed, whose launcher may go on to signal it.
  static void fall_silent();

 private:
  sigset_t signals_{};
};

}  // namespace clustcmp
