#pragma once

namespace clustcmp {

/// What the launcher that started this process, if any, says of its tasks.
struct Tasks {
  enum class Kind {
    alone,        // no launcher, or one task
    connectable,  // MPI can find the others, if it suits the launcher
    unconnected,  // several tasks of a plain srun
  };

  Kind kind = Kind::alone;
  unsigned own = 0;                // this task's number, from 0
  unsigned at_least = 1;           // not every launcher tells how many there are
  unsigned first_to_know = 0;      // the first task that can tell that there are several
  bool is_local_open_mpi = false;  // Open MPI's mpirun put them all on this node
};

/// Reads the environment. Where launchers are nested, the innermost counts.
[[nodiscard]] Tasks launched_tasks();

/// Call before printing a result. If Open MPI 5's mpirun has read half a line of it when a message arrives,
/// it moves that half to standard error, so this waits until it has taken the messages.
void let_launcher_take_messages();

}  // namespace clustcmp
