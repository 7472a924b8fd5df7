#!/bin/bash
#SBATCH --job-name=clustcmp-table-files
#SBATCH --array=12-14
#SBATCH --output=%x-%a-%A.log
# The SMBP paper's largest tables, one to an array task, through generate and compare. Each input is
# written in DIR and removed once it is compared.
# Usage: sbatch [SBATCH OPTION...] slurm/tables-from-files.sbatch [DIR [GENERATE-OPTION...]]

# Slurm runs a copy of this script, so ask it where the original is.
script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p')
[[ $script == /* ]] || script=$SLURM_SUBMIT_DIR/$script
# shellcheck source=slurm/common.sh
source "$(dirname "${script%%.sbatch*}")/common.sh" || exit

table=$SLURM_ARRAY_TASK_ID
case $table in
  10) size=(--items 10M --clusters 500) ;;
  11) size=(--items 20M --clusters 1000) ;;
  12) size=(--items 40M --clusters 2000) ;;
  13) size=(--items 200M --clusters 5000) ;;
  14) size=(--items 400M --clusters 10000) ;;
  *) echo "--array takes tables from 10 to 14, not $table" >&2 && exit 2 ;;
esac

results=${1:-results}
mkdir -p -- "$results"
scratch=$(mktemp -d -- "$results/.table-$table.XXXXXX.partial")
trap 'rm -rf -- "$scratch"' EXIT

declare -A kind=([b]=balanced [u]=unbalanced)
for kinds in bb ub uu; do
  run_clustcmp generate "$scratch/$kinds" "${size[@]}" \
    --reference "${kind[${kinds:0:1}]}" --candidate "${kind[${kinds:1}]}" "${@:2}"
  run_clustcmp compare "$scratch/$kinds" --json >"$scratch/result"
  mv -- "$scratch/result" "$results/table-$table-$kinds.json"
  rm -r -- "${scratch:?}/$kinds"
done
