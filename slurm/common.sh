# shellcheck shell=bash
# What the batch scripts share. docs/slurm.md lists the variables that a site can set.
set -euo pipefail

program=${CLUSTCMP:-$(dirname "${BASH_SOURCE[0]}")/../build/clustcmp}
[[ -n ${CLUSTCMP:-} || -x $program ]] || program=clustcmp
if ! command -v "$program" >/dev/null; then
  echo "cannot find the program '$program': build or install it, or set CLUSTCMP to its path" >&2
  exit 1
fi

if [[ -n ${CLUSTCMP_LAUNCHER:-} ]]; then
  read -ra launcher <<<"$CLUSTCMP_LAUNCHER"
elif [[ $(srun --mpi=list 2>&1) == *pmix* ]]; then
  launcher=(srun --mpi=pmix)
else
  launcher=(mpirun)
fi

# srun does not inherit --cpus-per-task, and mpirun would pin all of a rank's threads to one core.
if ((${SLURM_CPUS_PER_TASK:-1} > 1)); then
  export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
  export OMPI_MCA_hwloc_base_binding_policy=${OMPI_MCA_hwloc_base_binding_policy:-none}
fi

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
