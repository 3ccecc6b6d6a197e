#!/bin/bash
# Packs parts of a corpus side by side. Task N packs the file, folder or pattern on line N of LIST into PARTS/N.svp.
#   sbatch --mem=8G --array=1-"$(grep -c . LIST)" pack-array.sbatch LIST PARTS [pack options]
# With `--every K` before LIST, it goes on to lines N+K, N+2K..., so that K tasks pack a list of any length.
#SBATCH --job-name=shardvec-pack
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --time=2:00:00
set -euo pipefail
unset OMP_NUM_THREADS # some sites set it to 1 for every job
usage="usage: sbatch --array=1-N pack-array.sbatch [--every N] LIST PARTS [pack options]"
every=0
if [[ ${1:-} == --every ]]; then
  every=${2:?$usage}
  shift 2
fi
list=${1:?$usage} parts=${2:?$usage} task=${SLURM_ARRAY_TASK_ID:?$usage}
shift 2

count=$(grep -c . "$list")
mkdir -p "$parts"
for ((part = task; part == task || part <= count; part += every > 0 ? every : count + 1)); do
  input=$(awk -v part="$part" '/./ && ++line == part { sub(/\r$/, ""); print }' "$list")
  # If this task fails, an earlier run's part must not be merged in its place.
  rm -f "$parts/$part.svp"
  "${SHARDVEC:-shardvec}" pack "${input:?$list has no line $part; number the tasks from 1}" -o "$parts/$part.svp" "$@"
done
