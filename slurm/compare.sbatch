#!/bin/bash
#SBATCH --job-name=clustcmp-compare
#SBATCH --output=%x-%j.out
#SBATCH --error=%x-%j.log
# Usage: sbatch [SBATCH OPTION...] slurm/compare.sbatch [REFERENCE [CANDIDATE] [COMPARE-OPTION...]]

# Slurm runs a copy of this script, so ask it where the original is.
script=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o)
# shellcheck source=slurm/common.sh
source "$(dirname "${script%%.sbatch*}")/common.sh" || exit

(($# > 0)) || set -- clustcmp-example.h5
run_clustcmp compare "$@"
