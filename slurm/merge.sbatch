#!/bin/bash
# Joins what pack-array.sbatch made, in the order of LIST. A missing part is an error.
#   sbatch --mem=16G --dependency=afterok:ARRAY_JOB merge.sbatch LIST PARTS CORPUS.svp [merge options]
#SBATCH --job-name=shardvec-merge
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --time=2:00:00
set -euo pipefail
unset OMP_NUM_THREADS # some sites set it to 1 for every job
usage="usage: sbatch merge.sbatch LIST PARTS CORPUS.svp [merge options]"
list=${1:?$usage} parts=${2:?$usage} corpus=${3:?$usage}
shift 3

count=$(grep -c . "$list")
packs=()
for ((task = 1; task <= count; task++)); do packs+=("$parts/$task.svp"); done
exec "${SHARDVEC:-shardvec}" merge "${packs[@]}" -o "$corpus" "$@"
