#!/bin/bash
# Packs parts of a corpus side by side. Task N packs the file, folder or pattern on line N of LIST into PARTS/N.svp.
#   sbatch --array=1-"$(grep -c . LIST)" pack-array.sbatch LIST PARTS [pack options]
#SBATCH --job-name=shardvec-pack
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=2:00:00
set -euo pipefail
usage="usage: sbatch --array=1-N pack-array.sbatch LIST PARTS [pack options]"
list=${1:?$usage} parts=${2:?$usage} task=${SLURM_ARRAY_TASK_ID:?$usage}
shift 2

input=$(awk -v task="$task" '/./ && ++line == task { sub(/\r$/, ""); print }' "$list")
mkdir -p "$parts"
# If this task fails, an earlier run's part must not be merged in its place.
rm -f "$parts/$task.svp"
exec "${SHARDVEC:-shardvec}" pack "${input:?$list has no line $task; number the tasks from 1}" -o "$parts/$task.svp" "$@"
