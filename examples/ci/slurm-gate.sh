#!/usr/bin/env bash
#SBATCH --job-name=lsd
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --time=01:00:00
#SBATCH --output=lsd-%A-%a.log
#
# Shards a gate, or one long replay, over the tasks of a Slurm array. Submit it
# from a folder that every node sees. With --wait, sbatch fails if any task does.
#
#   sbatch --wait slurm-gate.sh gate [PATH...]
#   sbatch --wait --array=1-32 slurm-gate.sh replay day.lsdt
#
# LSD names the program (lsd), and REPORTS the folder for a gate's JUnit and HTML
# files (reports). Further arguments, and LSD_* variables, go to the program.
set -euo pipefail

refuse() {
  echo "error: $1" >&2
  exit 2
}

[ -n "${SLURM_ARRAY_TASK_ID:-}" ] || refuse "this is no array task; submit it with sbatch"
count=$SLURM_ARRAY_TASK_COUNT
index=$((SLURM_ARRAY_TASK_ID - ${SLURM_ARRAY_TASK_MIN:?} + 1))
[ $((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1)) = "$count" ] ||
  refuse "the array has gaps, which would leave shards unchecked; use a range such as --array=1-$count"

case "${1:-}" in
gate)
  report=${REPORTS:-reports}/gate-$SLURM_ARRAY_JOB_ID-$index
  # Shards divide the goldens by their sizes, so none may change them meanwhile.
  flags=(--update=false --junit "$report.xml" --report "$report.html")
  ;;
replay) flags=(--split) ;;
*) refuse "expected gate [PATH...] or replay TRACE" ;;
esac

exec "${LSD:-lsd}" "$@" "${flags[@]}" --shard "$index/$count" --workers "${SLURM_CPUS_PER_TASK:-1}"
