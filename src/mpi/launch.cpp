#include "mpi/launch.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "clustcmp/core/base/execution.hpp"
#include "mpi/check.hpp"
#include "mpi/mpi_ranks.hpp"

namespace clustcmp {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool has_launcher() {
  return !variable("OMPI_COMM_WORLD_SIZE").empty() || !variable("PMIX_RANK").empty() ||
         !variable("PMI_RANK").empty();
}

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

}  // namespace

Launch::Launch() {
  if (!has_launcher()) return;
  // On one node all traffic goes through shared memory, so the 0.2 s search for a network is spared.
  const std::string_view open_mpi_ranks = variable("OMPI_COMM_WORLD_SIZE");
  if (!open_mpi_ranks.empty() && open_mpi_ranks == variable("OMPI_COMM_WORLD_LOCAL_SIZE")) {
    setenv("OMPI_MCA_pml", "ob1", 0);
  }
  // Parallel HDF5 and our own collectives are called by the main thread alone.
  int provided = 0;
  check_mpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  check_mpi(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  mpi_.emplace(MPI_COMM_WORLD);
}

Launch::~Launch() {
  if (mpi_is_running()) MPI_Finalize();
}

std::optional<bool> is_first_task_without_mpi() {
  const std::string_view tasks = variable("SLURM_STEP_NUM_TASKS");
  const bool interactive = !variable("SLURM_PTY_PORT").empty();  // the shell of srun --pty runs alone
  if (has_launcher() || tasks.empty() || tasks == "1" || interactive) return std::nullopt;
  return variable("SLURM_PROCID") == "0";
}

void abort_all_ranks(int code) {
  if (mpi_is_running()) MPI_Abort(MPI_COMM_WORLD, code);
}

}  // namespace clustcmp
