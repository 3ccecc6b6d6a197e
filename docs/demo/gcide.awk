# Turns the GCIDE dictionary into plain prose: a line for each paragraph, without pronunciations, etymologies, source
# tags or the names under quotations. A numbered sense is led by its headword, which it would otherwise never meet.
BEGIN { RS = "" }

{
  text = $0
  opens_entry = text ~ /^[^ ][^\n]*\\/
  if (opens_entry) {
    headword = substr(text, 1, index(text, "\\") - 1)
    gsub(/[^A-Za-z -]/, "", headword)
  }
  if (headword == "") next

  gsub(/[ \n]+/, " ", text)
  gsub(/\\[^\\]*\\( \([^)]*\))?/, "", text)
  while (gsub(/\[[^][]*\]/, "", text)) {}
  gsub(/--[A-Z0-9][^ ]*( [A-Z0-9ivxlc][A-Za-z0-9]*[.,])*/, "", text)
  gsub(/\([A-Z][A-Za-z]*\.[^)]*\)|\([a-z]\)/, "", text)
  gsub(/ (n|a|v|t|i|adv|adj|pl|prep|imp|p|pr|vb|esp|etc|Syn|Note|See)[.:]/, " ", text)
  gsub(/[{}*`"]/, "", text)
  if (sub(/^ *[0-9]+\./, "", text)) text = headword text
  gsub(/[^A-Za-z'-]+|--/, " ", text)
  if (text ~ /[a-z] +[A-Za-z]/) print text
}
