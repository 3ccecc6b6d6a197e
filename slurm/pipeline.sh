#!/bin/bash
# Submits the whole job, from text to vectors, as a chain of dependent jobs. Run it on the login node.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

fail() {
  echo "pipeline.sh: $*" >&2
  exit 2
}

usage="usage: pipeline.sh [OPTION...] FOLDER INPUT...
Writes corpus.svp, vectors.bin and the logs in FOLDER, and prints the training job's id.
Several inputs are packed by an array and merged. Each option takes words in one pair of quotes:
  --sbatch '...'        sbatch options for every job, such as '--account=lab --partition=short'
  --train-sbatch '...'  more for the training job, such as '--nodes=2 --cpus-per-task=40'
  --pack '...'          options of \`shardvec pack\`
  --train '...'         options of \`shardvec train\`"

# Up to the end of the text, and not of its first line.
read_words() { IFS=$' \t\r\n' read -rd '' -a "$1" <<<"$2" || true; }

common=() train_job=() pack=() train=()
while [[ ${1:-} == -* ]]; do
  case $1 in
    --sbatch) read_words common "${2?$usage}" ;;
    --train-sbatch) read_words train_job "${2?$usage}" ;;
    --pack) read_words pack "${2?$usage}" ;;
    --train) read_words train "${2?$usage}" ;;
    -h | --help) echo "$usage" && exit ;;
    *) fail "unknown option $1"$'\n'"$usage" ;;
  esac
  shift 2
done
(($# >= 2)) || fail "$usage"
folder=$1
shift

# A slip found now costs seconds; found by a job, it costs a wait in the queue.
program=${SHARDVEC:-shardvec}
command -v "$program" >/dev/null || fail "$program is not on PATH; load its module, or set SHARDVEC to its path"
for input; do
  [[ -e $input ]] || compgen -G "$input" >/dev/null || fail "$input does not exist"
  [[ $# == 1 || $input != *[$'\r\n']* ]] || fail "$input has a line break in its name; rename it, or pass its folder"
done
# Slurm reads the whole path of a log as a pattern, the working folder included.
[[ $folder == /* ]] && logs=$folder || logs=$PWD/$folder
[[ $logs != *\\* ]] || fail "Slurm cannot name logs in $logs, which has a backslash; choose another folder"
set +u # bash before 4.4 takes an empty array for an unset one
"$program" pack "${pack[@]}" --help >/dev/null
"$program" train "${train[@]}" --help >/dev/null
mkdir -p "$folder"
# Run from inside another job, this would pass that job's memory limit on to these.
unset "${!SLURM_MEM_PER_@}"

# How many tasks, numbered from 1, an array may have here.
most_tasks() {
  local config most=1000
  config=$(scontrol show config) || true
  if [[ $config =~ MaxArraySize\ *=\ ([0-9]+) ]]; then most=$((BASH_REMATCH[1] - 1)); fi
  if [[ $config =~ max_array_tasks=([0-9]+) ]] && ((BASH_REMATCH[1] < most)); then most=${BASH_REMATCH[1]}; fi
  echo "$most"
}

# submit NAME MEMORY SCRIPT ARGUMENT...: runs after the job submitted before it, with the sbatch options in `own`.
jobs=() cluster=() last=""
submit() {
  local name=$1 memory=(--mem="$2") script=$here/$3 after=() also="" job
  shift 3
  # Slurm refuses two ways of asking for memory at once, so only the last is passed on.
  local all=" ${common[*]} ${own[*]}" asks=' (--mem(-per-[a-z]+)?)[= ]([^ ]+)' options
  [[ -z $SBATCH_MEM_PER_NODE$SBATCH_MEM_PER_CPU$SBATCH_MEM_PER_GPU ]] || memory=()
  while [[ $all =~ $asks ]]; do
    memory=("${BASH_REMATCH[1]}=${BASH_REMATCH[3]}") all=${all/"${BASH_REMATCH[0]}"/}
  done
  read_words options "$all"
  # Only the last --dependency counts. One for all the jobs holds back the first, and so the rest.
  if [[ " ${own[*]}" =~ .*\ (-d\ ?|--dep[a-z]*[=\ ])([^ ]+) ]]; then also=,${BASH_REMATCH[2]}; fi
  [[ -z $last ]] || after=(--dependency="afterok:$last$also" --kill-on-invalid-dep=yes "${cluster[@]}")
  # The jobs need the program that was found above, also where a site sets SBATCH_EXPORT=NONE.
  if ! job=$(sbatch --parsable --export=ALL --output="${logs//%/%%}/$name-%j.log" "${memory[@]}" "${options[@]}" \
    "${after[@]}" "$script" "$@"); then
    [[ -z $last ]] || scancel "${cluster[@]}" "${jobs[@]}"
    fail "sbatch refused the $name job, so nothing is left in the queue"
  fi
  # An id means something only on the cluster that gave it.
  [[ $job != *\;* ]] || cluster=(--clusters="${job#*;}")
  last=${job%%;*}
  jobs+=("$last")
  echo "$name: job $last" >&2
}

tasks=1 own=()
# These two must see the whole corpus, and a task of the array would see only its part.
[[ $# == 1 || " ${pack[*]}" =~ \ --(min-count|dedup) ]] || tasks=$(most_tasks)
((tasks <= $#)) || tasks=$#
if ((tasks <= 1)); then
  submit pack 16G pack.sbatch "$folder/corpus.svp" "$@" "${pack[@]}"
else
  printf '%s\n' "$@" >"$folder/inputs.txt"
  own=(--array="1-$tasks")
  submit pack 8G pack-array.sbatch --every "$tasks" "$folder/inputs.txt" "$folder/parts" "${pack[@]}"
  own=()
  submit merge 16G merge.sbatch "$folder/inputs.txt" "$folder/parts" "$folder/corpus.svp"
fi
own=("${train_job[@]}")
submit train 16G train.sbatch "$folder/corpus.svp" "$folder/vectors.bin" "${train[@]}"
echo "$last"
