#pragma once

namespace clustcmp {

/// From now on SIGTERM (Slurm's time limit), SIGINT and SIGHUP remove the unfinished outputs and exit with
/// 128 plus their number. It must come before any thread starts, MPI's included.
void watch_stop_signals(bool speaks);

/// For a job that has already failed, whose launcher may go on to signal it.
void silence_stop_signals();

/// A launcher may kill all tasks as soon as one ends, so the others wait a moment for the one that has
/// something to say or to tidy up.
void wait_for_speaking_task();

}  // namespace clustcmp
