#!/bin/bash
#SBATCH --job-name=clustcmp-table
#SBATCH --array=12-14
#SBATCH --output=%x-%a-%A.out
#SBATCH --error=%x-%a-%A.log
# The SMBP paper's largest tables, one to an array task, from labels that never reach a disk.
# Usage: sbatch [SBATCH OPTION...] slurm/tables-in-memory.sbatch [DIR [REPRODUCE-OPTION...]]

# Slurm runs a copy of this script, so ask it where the original is.
script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p')
[[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/$script
# shellcheck source=slurm/common.sh
source "$(dirname "${script%%.sbatch*}")/common.sh" || exit

run_clustcmp reproduce "$SLURM_ARRAY_TASK_ID" --out "${1:-results}" "${@:2}"
