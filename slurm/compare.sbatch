#!/bin/bash
#SBATCH --job-name=clustcmp-compare
#SBATCH --output=%x-%j.out
#SBATCH --error=%x-%j.log
# Usage: sbatch [SBATCH OPTION...] slurm/compare.sbatch [REFERENCE [CANDIDATE] [COMPARE-OPTION...]]

# Slurm runs a copy of this script, so ask it where the original is.
script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p')
[[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/$script
# shellcheck source=slurm/common.sh
source "$(dirname "${script%%.sbatch*}")/common.sh" || exit

(($# > 0)) || set -- clustcmp-example.h5
run_clustcmp compare "$@"
