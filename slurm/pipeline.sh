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

common=() train_job=() pack=() train=()
while [[ ${1:-} == -* ]]; do
  case $1 in
    --sbatch) read -ra common <<<"${2?$usage}" ;;
    --train-sbatch) read -ra train_job <<<"${2?$usage}" ;;
    --pack) read -ra pack <<<"${2?$usage}" ;;
    --train) read -ra train <<<"${2?$usage}" ;;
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
done
set +u # bash before 4.4 takes an empty array for an unset one
"$program" pack "${pack[@]}" --help >/dev/null
"$program" train "${train[@]}" --help >/dev/null
mkdir -p "$folder"

# submit NAME SBATCH_ARGUMENT...: runs after the job submitted before it.
jobs=()
submit() {
  local name=$1 after=() job
  shift
  [[ -z $last ]] || after=(--dependency="afterok:$last" --kill-on-invalid-dep=yes)
  if ! job=$(sbatch --parsable --output="$folder/$name-%j.log" "${after[@]}" "${common[@]}" "$@"); then
    [[ -z $last ]] || scancel "${jobs[@]}"
    fail "sbatch refused the $name job, so nothing is left in the queue"
  fi
  last=${job%%;*}
  jobs+=("$last")
  echo "$name: job $last" >&2
}

last=""
if (($# == 1)); then
  submit pack "$here/pack.sbatch" "$folder/corpus.svp" "$1" "${pack[@]}"
else
  printf '%s\n' "$@" >"$folder/inputs.txt"
  submit pack --array="1-$#" "$here/pack-array.sbatch" "$folder/inputs.txt" "$folder/parts" "${pack[@]}"
  submit merge "$here/merge.sbatch" "$folder/inputs.txt" "$folder/parts" "$folder/corpus.svp"
fi
submit train "${train_job[@]}" "$here/train.sbatch" "$folder/corpus.svp" "$folder/vectors.bin" "${train[@]}"
echo "$last"
