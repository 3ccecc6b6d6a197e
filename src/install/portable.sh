#!/usr/bin/env bash
# usage: portable.sh PROGRAM FOLDER
# Gathers the program with every library that it loads, the C library and its loader too, so that FOLDER/shardvec runs
# on any Linux of this architecture. Several of those libraries come in no static form.
set -euo pipefail
program=$1 folder=$2
libraries=$(ldd "$program")
mkdir -p "$folder/lib"
strip -o "$folder/lib/shardvec" "$program"
sed -n 's/.* => \(.*\) (0x.*/\1/p' <<<"$libraries" | xargs -d '\n' cp --dereference --target-directory "$folder/lib"
cp --dereference "$(sed -n 's/^\s*\(\/[^ ]*\) .*/\1/p' <<<"$libraries")" "$folder/lib/loader"

cat >"$folder/shardvec" <<'END'
#!/bin/sh
SHARDVEC_LAUNCHER=$(readlink -f "$0")
lib=${SHARDVEC_LAUNCHER%/*}/lib
# The machine's own plugins were built for other libraries than these.
export SHARDVEC_LAUNCHER HWLOC_PLUGINS_PATH="$lib/none"
exec "$lib/loader" --inhibit-rpath '' --library-path "$lib" "$lib/shardvec" "$@"
END
chmod +x "$folder/shardvec"
echo "$folder/shardvec needs nothing but its folder, of $(du -sm "$folder" | cut -f1) MiB"
