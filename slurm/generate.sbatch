#!/bin/bash
#SBATCH --job-name=clustcmp-generate
#SBATCH --output=%x-%j.log
# Usage: sbatch [SBATCH OPTION...] slurm/generate.sbatch [OUT GENERATE-OPTION...]

# Slurm runs a copy of this script, so ask it where the original is.
script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p')
[[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/$script
# shellcheck source=slurm/common.sh
source "$(dirname "${script%%.sbatch*}")/common.sh" || exit

(($# > 0)) || set -- clustcmp-example.h5 --items 10M --clusters 500
run_clustcmp generate "$@"
