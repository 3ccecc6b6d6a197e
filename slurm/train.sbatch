#!/bin/bash
# Trains on one node or several, saves five minutes before the time limit, and requeues itself until it has finished.
#   sbatch --mem=16G train.sbatch CORPUS.svp VECTORS [train options]
#   sbatch --nodes=4 --ntasks-per-node=2 --cpus-per-task=20 --mem=32G train.sbatch CORPUS.svp VECTORS [train options]
# More than one task runs shardvec-mpi. SHARDVEC_STAGE names a folder on each node's own disk to copy the pack to.
# No line here asks for memory, since sbatch would then refuse --mem-per-cpu.
#SBATCH --job-name=shardvec-train
#SBATCH --cpus-per-task=8
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
usage="usage: sbatch train.sbatch CORPUS.svp VECTORS [train options]"
corpus=${1:?$usage} vectors=${2:?$usage}
shift 2
program=${SHARDVEC:-shardvec}
nodes=${SLURM_JOB_NUM_NODES:?$usage}
# One task of an array has the id of the whole array.
job=$SLURM_JOB_ID
[[ ${SLURM_ARRAY_JOB_ID:-} != "$job" ]] || job+=_$SLURM_ARRAY_TASK_ID

# A job that was submitted from another has that one's variables wherever it sets none itself, and srun obeys them.
# So the controller is asked what this job was given.
given=$(scontrol show job "$job")
[[ -z ${SLURM_STEP_ID:-} ]] || unset "${!SLURM_CPU_BIND@}" "${!SLURM_MEM_BIND@}"
[[ $given == *MinMemoryNode=[1-9]* ]] || unset SLURM_MEM_PER_NODE
[[ $given == *MinMemoryCPU=[1-9]* ]] || unset SLURM_MEM_PER_CPU
unset SLURM_NTASKS SLURM_NPROCS SLURM_MEM_PER_GPU "${!SLURM_GPUS@}"
if [[ $given == *NtasksPerN:B:S:C=[1-9]* ]]; then
  # Not every version adds these up. "2(x3),1" is 2*(3)+1.
  layout=${SLURM_TASKS_PER_NODE//(x/*(}
  tasks=$((${layout//,/+}))
else
  unset SLURM_NTASKS_PER_NODE
  tasks=$nodes
  if [[ $given =~ NumTasks=([0-9]+) ]] && ((BASH_REMATCH[1] > nodes)); then tasks=${BASH_REMATCH[1]}; fi
fi
# Otherwise a job with --export=NONE gives its steps no PATH.
export SLURM_EXPORT_ENV=ALL

if ((tasks > 1)); then
  program+=-mpi
  if [[ $(scontrol show config) =~ MpiDefault\ *=\ (none|\(null\)) ]]; then
    export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}
  fi
fi

on_each_node() { srun --mpi=none --nodes="$nodes" --ntasks="$nodes" --ntasks-per-node=1 "$@"; }
staged=${SHARDVEC_STAGE:+$SHARDVEC_STAGE/shardvec-$SLURM_JOB_ID.svp}
if [[ -n $staged ]]; then
  trap 'rm -f "$staged"' EXIT
  on_each_node install -D -m 600 "$corpus" "$staged"
fi

# Some versions of srun do not inherit --cpus-per-task. Ranks that stop to save all exit with 75, so the first must
# not bring the others down; --wait still ends the step if one rank dies alone.
# Some sites set OMP_NUM_THREADS=1 for every task, which would leave the other CPUs idle.
srun --ntasks="$tasks" --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=0 --wait=60 \
  env -u OMP_NUM_THREADS "$program" train "${staged:-$corpus}" -o "$vectors" \
  --checkpoint "$vectors.checkpoint" --report "$vectors.report.json" "$@" &
step=$!

# The shell runs a trap only between commands, so the step is in the background, and a signal ends `wait` early.
trap 'signalled=1; kill -USR1 "$step" || true' USR1
signalled=1
while ((signalled)); do
  signalled=0 status=0
  wait "$step" || status=$?
done

[[ -z $staged ]] || on_each_node rm -f "$staged" || true
# A job that is being cancelled saves too, and must not come back.
if ((status == 75 && ${SLURM_RESTART_COUNT:-0} < ${SHARDVEC_MAX_REQUEUES:-50})) &&
  [[ $(scontrol show job "$job") == *JobState=RUNNING* ]]; then
  scontrol requeue "$job"
fi
exit "$status"
