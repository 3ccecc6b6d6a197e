#!/usr/bin/env bash
# Makes first inputs with the built program, then runs each named fuzz target, or all of them, for some seconds.
set -euo pipefail
usage="usage: fuzz.sh BUILD_FOLDER SECONDS [TARGET...]"
build=$(realpath "${1:?$usage}") seconds=${2:?$usage}
shift 2
targets=("$@")
((${#targets[@]} > 0)) || mapfile -t targets < <(basename -a -s .cpp "$(dirname "$0")"/*_fuzz.cpp)

LSAN_OPTIONS=suppressions=$(realpath "$(dirname "$0")/../support/known_leaks.txt")
export LSAN_OPTIONS

shardvec() { "$build/shardvec" "$@" --quiet; }

text() {
  printf '%s\n' "Dr. Müller didn't pay 3.14 for the well-known café. The cat sat on the mat!" \
    "See https://example.org/a?b=1, or the dog’s bowl." "" "猫はマットの上に座った。 แมวนั่งบนเสื่อ ΟΔΟΣ İ ﬁn ﺑـﺎﺏ z. B. am 3. Mai"
}

# with_settings BYTES...: many targets take their settings from the first bytes, so each input is put after each BYTES.
with_settings() {
  local file bytes
  for file in *; do
    for bytes; do { printf %b "$bytes" && cat "$file"; } >"$file.${bytes//\\/}"; done
    rm "$file"
  done
}

seed_pack() {
  text | shardvec pack - -o words.svp
  seq 600 | shardvec pack - -o numbers.svp --tokenizer whitespace
  printf 'text,who\na b,ann\n,bo\nc,\n' | shardvec pack - -o fields.svp --keep-field who
}

train() { shardvec train - --dim 3 --min-count 1 --threads 1 "$@"; }

seed_model() {
  text | train -o plain.svv --hs
  text | train -o subwords.svv --subwords --buckets 50 --model cbow --position-weights
  shardvec convert plain.svv centred.svv --center
}

seed_checkpoint() {
  local option
  for option in model=skipgram hs ensemble=2 subwords; do
    # The limit has passed before training starts, so the run stops at its first chance.
    awk 'BEGIN { for (line = 0; line < 100000; line++) print "the cat sat on the mat" }' |
      train -o /dev/null --epochs 2 --checkpoint saved --time-limit 0.0001s "--$option" || (($? == 75))
    mv saved/checkpoint.svc "$option.svc"
    rm -r saved
  done
}

seed_vector_file() {
  text | train -o vectors.bin
  for ending in vec glove; do shardvec convert vectors.bin "vectors.$ending"; done
  text | train -o model.bin --format fasttext --subwords --minn 1 --buckets 20
  rm ./*.shardvec
}

seed_word_sets() {
  printf ': capitals\nathens greece oslo norway\n: family\nboy girl king queen\n' >analogies
  printf '# rated\ncat\tdog\t7.5\ncup\tmug\t9\n' >tabbed
  printf 'word1,word2,score\r\n"a,b",dog,7.5\r\ncup,mug,9\r\n' >commas
  with_settings '\x00' '\x01' '\x02' '\x03' '\x04'
}

seed_tokenizer() {
  text >unicode
  printf "%s" "don't-3,000.5(e.g.)me@example.org" >ascii
  with_settings '\x00' '\x01' '\x2d' '\x51' '\xc1' '\xe1'
}

wikitext() {
  printf '%s\n' "== A ==" "* '''b''' [[c|''d'']]s {{e|{{{1}}}}} [[Файл:f.jpg|g [[h]]]] [http://i.org j] [[de:k]] __TOC__" \
    "{| l" "| m" "|}" "<ref name=n>o</ref><!-- p --><nowiki>[[q]]</nowiki> -{zh-cn:r;zh-tw:s}- <b>&eacute;&#x41;</b>"
}

seed_wikitext() { wikitext >article; }

seed_decoders() {
  local codec
  for codec in gzip bzip2 zstd "xz -0 --threads=2 --block-size=100"; do
    { text | $codec && wikitext | $codec && text | $codec; } >"${codec%% *}"
  done
}

seed_records() {
  text >lines
  text | iconv -f UTF-8 -t UTF-16 >utf16
  printf '%s\n' '{"id": 1, "text": "a \u00e9 b", "a": {"b": ["c"]}}' '{"id": 2, "text": "d\ne"}' >json
  printf 'id,text\r\n1,"a, ""b""\nc"\r\n2,d\r\n' >csv
  printf '<doc id="1" url="u" title="T">\nT\n\nSome &amp; text.\n</doc>\n' >wikiextractor
  printf 'WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 9\r\n\r\nsome text\r\n\r\n' >wet
  printf '[\n {"id": 1e400, "day": "2020-02-29T10:00:00+01:00", "text": [["a", "b"], ["c"]]},\n "d \\"]", ["e", "f"]\n]\n' >array
  printf '{"id": {"0": 1, "1": 2}, "text": {"0": "a b", "1": ["c", "d"]}}' >columns
  printf '{"columns": ["id", "text"], "index": [0], "data": [[1, "a b"]]}' >rows
  printf 'window.posts = [{"text": "a"}];\n' >script
  printf '["a", "b"]\n[1, 2]\n' >lists
  printf '%s\n' id,text "2,\"[['a', 'b\\xe9'], ['c' None]]\"" >cells
  printf '@@41 a <p> b @ @ @ c\302\255\nd\n@@42 e\n' >coca
  printf '<mediawiki><siteinfo><namespaces><namespace key="6">F</namespace></namespaces></siteinfo>%s</mediawiki>' \
    '<page><title>T</title><ns>0</ns><id>2</id><revision><text>[[a|b]] &lt;br&gt;</text></revision></page>' >mediawiki
  gzip --keep json
  tar czf archive csv lines
  with_settings '\x00\x00' '\x00\xe1' '\x01\x02' '\x02\x01' '\x03\x19' '\x04\x00' '\x05\x00' '\x06\x02' '\x07\x01'
}

for target in "${targets[@]}"; do
  folder=$build/fuzz/$target
  rm -rf "$folder/seeds"
  mkdir -p "$folder/seeds" "$folder/found"
  cd "$folder/seeds"
  "seed_${target%_fuzz}"
  cd ..
  # A sound zstd file may reserve a window of 2 GiB, which is just over the usual limit on one allocation.
  limits=(-max_total_time="$seconds" -timeout=20 -max_len=16384 -malloc_limit_mb=2050)
  if "$build/tests/fuzz/$target" found seeds "${limits[@]}" >log 2>&1; then
    echo "$target: $(tail -n 1 log)"
  else
    tail -n 60 log
    echo "$target: failed; the input and the log are in $folder" >&2
    exit 1
  fi
done
