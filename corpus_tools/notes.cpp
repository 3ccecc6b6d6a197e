#include "corpus_tools/notes.hpp"

namespace shardvec {
namespace {

struct Wording {
  const char* key;
  const char* description;
  bool is_warning;
};

constexpr std::array<Wording, kNoteKinds> kWordings = {{
    {"unreadable_files", "files skipped because they are not text", true},
    {"excluded_files", "files left out as hidden, or by ⟦include⟧ or ⟦exclude⟧", false},
    {"unused_globs", "patterns of ⟦include⟧ or ⟦exclude⟧ that matched nothing", true},
    {"repeated_files", "files that were given again, and read only once", true},
    {"unseen_fields", "fields named by ⟦text-field⟧ or ⟦where⟧ that no record has", true},
    {"malformed_records", "malformed records skipped", true},
    {"records_without_text", "records skipped for lack of a text field", true},
    {"filtered_records", "records left out by ⟦where⟧", false},
    {"uncompared_records", "records left out because ⟦where⟧ finds no value to compare", true},
    {"heading_rows", "titles, comments and repeated header rows skipped", false},
    {"coca_marks", "COCA's ids, paragraph marks and signs for removed words dropped", false},
    {"spaced_tokens", "tokens of lists split at their spaces (write _ for a space to keep one whole)", true},
    {"mended_records", "JSON records mended (half a surrogate pair, NaN, or a huge number)", false},
    {"stray_bytes", "stray bytes read as spaces (if there are many, check ⟦encoding⟧)", true},
    {"long_tokens", "tokens dropped for being longer than 4096 bytes", true},
    {"unusable_tokens", "tokens dropped for being empty, or for holding a line end or a zero byte", true},
    {"symbol_runs", "runs of only punctuation or symbols dropped", false},
    {"dropped_numbers", "numbers dropped", false},
    {"dropped_urls", "URLs dropped", false},
    {"wrapped_words", "words left in two at a soft hyphen (⟦join-lines⟧ mends those at the end of a line)", true},
    {"unlisted_languages", "languages whose abbreviations ICU does not list (⟦abbreviations⟧ adds them)", false},
    {"respelt_words", "words of older parts respelt by the newer parts' tokenizer rules", false},
    {"pruned_parts", "parts that lost words to their own ⟦min-count⟧ (give it to merge instead)", true},
    {"deduplicated_parts", "parts that had ⟦dedup⟧, though repeats between parts remain (give it to merge too)", true},
    {"phrased_parts", "parts whose phrases were joined apart (run phrases after merge instead)", true},
    {"unusable_phrases", "listed phrases that are not 2 to 16 words of the corpus", true},
    {"repeated_sentences", "repeated sentences dropped", false},
    {"rare_tokens", "tokens dropped by ⟦min-count⟧", false},
}};

}  // namespace

void Notes::merge(const Notes& other) {
  for (size_t kind = 0; kind < kNoteKinds; ++kind) {
    Tally& mine = tallies_[kind];
    const Tally& theirs = other.tallies_[kind];
    const uint64_t total = mine.count + theirs.count;
    if (mine.count == 0 || (theirs.count > 0 && theirs.chunk < mine.chunk)) mine = theirs;
    mine.count = total;
  }
}

std::vector<PackNote> Notes::list() const {
  std::vector<PackNote> notes;
  for (size_t kind = 0; kind < kNoteKinds; ++kind) {
    const Wording& wording = kWordings[kind];
    const Tally& tally = tallies_[kind];
    if (tally.count > 0)
      notes.push_back({wording.key, wording.description, tally.count, tally.first, wording.is_warning});
  }
  return notes;
}

}  // namespace shardvec
