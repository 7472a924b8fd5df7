#include "launch.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace clustcmp {

#if CLUSTCMP_MPI

Launch::Launch(const Tasks& tasks) {
  if (tasks.kind == Tasks::Kind::alone) return;
  if (tasks.kind == Tasks::Kind::unconnected) {
    refusal_ =
        "srun started several tasks without MPI, so each would do the whole job: use srun --mpi=pmix, or "
        "unset SLURM_STEP_NUM_TASKS if each has a job of its own";
    return;
  }
  // On one node all traffic goes through shared memory, so the 0.2 s search for a network is spared.
  if (tasks.is_local_open_mpi) setenv("OMPI_MCA_pml", "ob1", 0);
  ranks_ = &world_.emplace().ranks();
  if (ranks_->size() == 1 && tasks.at_least > 1) {
    refusal_ = fmt::format(
        "the launcher started several tasks that this program's MPI ({}) cannot join, so each would do the "
        "whole job: use that MPI's own mpirun, or srun with --mpi=pmix for Open MPI and --mpi=pmi2 for MPICH",
        World::library());
  }
}

#else

Launch::Launch(const Tasks& tasks) {
  if (tasks.at_least == 1) return;
  refusal_ =
      "the launcher started several tasks, and this build has no MPI, so each would do the whole job: run it "
      "alone, on threads, or build from source with MPI (CLUSTCMP_MPI=ON, see docs/install.md)";
}

#endif

unsigned Launch::share_cores() {
#if CLUSTCMP_MPI
  if (world_) return world_->ranks().share_cores();
#endif
  return usable_cores();
}

void Launch::abort(int code) {
#if CLUSTCMP_MPI
  World::abort(code);
#endif
  std::_Exit(code);
}

}  // namespace clustcmp
