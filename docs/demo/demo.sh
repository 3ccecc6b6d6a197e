#!/usr/bin/env bash
# usage: demo.sh SHARDVEC FOLDER
# Trains on the GCIDE dictionary if it is installed, and otherwise on generated sentences.
set -euo pipefail
shardvec=$1 folder=$2
here=$(dirname "$0")
dictionary=${SHARDVEC_DEMO_DICTIONARY:-/usr/share/dictd/gcide.dict.dz}
mkdir -p "$folder"

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

if [[ -r $dictionary ]]; then
  echo "Cleaning the GCIDE dictionary into $folder/text.txt"
  gzip -dc <"$dictionary" | LC_ALL=C awk -f "$here/gcide.awk" >"$folder/text.txt"
  settings=(--dim 200 --epochs 10)
  words=(king violin copper anger)
else
  echo "Debian's dict-gcide is not installed, so the text is generated: $folder/text.txt"
  awk -f "$here/sentences.awk" >"$folder/text.txt"
  settings=(--dim 32 --sample 1e-3)
  words=(king violin copper apple)
fi

show "$shardvec" pack "$folder/text.txt" -o "$folder/corpus.svp"
show "$shardvec" train "$folder/corpus.svp" -o "$folder/model.svv" "${settings[@]}"
show "$shardvec" similar "$folder/model.svv" "${words[@]}"
printf '\nTry words of your own:\n  %s similar %s\n' "$shardvec" "$folder/model.svv"
