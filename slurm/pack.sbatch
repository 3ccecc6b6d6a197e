#!/bin/bash
# Packs text in one job.
#   sbatch --mem=16G pack.sbatch CORPUS.svp INPUT... [pack options]
#SBATCH --job-name=shardvec-pack
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --time=4:00:00
set -euo pipefail
unset OMP_NUM_THREADS # some sites set it to 1 for every job
usage="usage: sbatch pack.sbatch CORPUS.svp INPUT... [pack options]"
: "${2:?$usage}"

exec "${SHARDVEC:-shardvec}" pack -o "$@"
