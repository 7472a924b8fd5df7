# shellcheck shell=bash
# What the batch scripts share. docs/slurm.md lists the variables that a site can set.
set -euo pipefail

program=${CLUSTCMP:-$(dirname "${BASH_SOURCE[0]}")/../build/clustcmp}
[[ -n ${CLUSTCMP:-} || -x $program ]] || program=clustcmp
if ! command -v "$program" >/dev/null; then
  echo "cannot find the program '$program': build or install it, or set CLUSTCMP to its path" >&2
  exit 1
fi

# srun does not inherit --cpus-per-task, and mpirun would pin all of a rank's threads to one core.
if ((${SLURM_CPUS_PER_TASK:-1} > 1)); then
  export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
  export OMPI_MCA_hwloc_base_binding_policy=${OMPI_MCA_hwloc_base_binding_policy:-none}
  export PRTE_MCA_hwloc_default_binding_policy=${PRTE_MCA_hwloc_default_binding_policy:-none} # Open MPI 5
fi

# The program stops under a launcher whose tasks its MPI cannot join, so the first that works is the right one.
suitable_launcher() {
  local choice refusals=""
  for choice in "srun --mpi=pmix" "srun --mpi=pmi2" mpirun; do
    refusals+=$'\n'"$choice: $($choice "$program" --version 2>&1 </dev/null)" && echo "$choice" && return
  done
  echo "no launcher can start '$program' on these tasks; name one in CLUSTCMP_LAUNCHER$refusals" >&2
  return 1
}
chosen=${CLUSTCMP_LAUNCHER:-$(suitable_launcher)} || exit
read -ra launcher <<<"$chosen"

# run_clustcmp COMMAND [ARGUMENT...]: runs on all the job's tasks, and ends the job if that fails.
run_clustcmp() {
  local status=0 progress=(--progress)
  [[ " $* " != *" --quiet "* ]] || progress=()
  "${launcher[@]}" "$program" "$@" "${progress[@]}" || status=$?
  if ((status != 0)); then
    # A launcher may say nothing of a rank that was killed, as for lack of memory.
    echo "clustcmp $1 failed with exit code $status" >&2
    exit "$status"
  fi
}
