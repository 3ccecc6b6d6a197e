// Counts of what was skipped, dropped or repaired, with the first place of each. Each thread keeps its own.
#pragma once

#include <array>

#include "corpus_tools/pack_text.hpp"

namespace shardvec {

struct NoteKind {
  std::string_view key;
  const char* description;
  bool is_warning;
};

inline constexpr auto kNoteKinds = std::to_array<NoteKind>({
    {"unreadable_files", "files skipped because they are not text", true},
    {"excluded_files", "files left out as hidden, or by ⟦include⟧ or ⟦exclude⟧", false},
    {"unused_globs", "patterns of ⟦include⟧ or ⟦exclude⟧ that matched nothing", true},
    {"repeated_files", "files that were given again, and read only once", true},
    {"unseen_fields", "fields named by ⟦text-field⟧, ⟦keep-field⟧ or ⟦where⟧ that no record has", true},
    {"malformed_records", "malformed records skipped", true},
    {"records_without_text", "records skipped for lack of a text field", true},
    {"filtered_records", "records left out by ⟦where⟧", false},
    {"uncompared_records", "records left out because ⟦where⟧ finds no value to compare", true},
    {"heading_rows", "titles, comments and repeated header rows skipped", false},
    {"other_pages", "pages of a wiki left out as redirects, or as not articles", false},
    {"broken_articles", "articles with markup that is never closed, which may cost them some text", false},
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
    {"fieldless_parts", "parts that lack a field which others keep, so that it is blank there", true},
    {"unusable_phrases", "listed phrases that are not 2 to 16 words of the corpus", true},
    {"repeated_sentences", "repeated sentences dropped", false},
    {"rare_tokens", "tokens dropped by ⟦min-count⟧", false},
});

// A kind, by its key. One that is not listed does not compile.
struct Note {
  consteval Note(const char* key) {
    while (kNoteKinds.at(kind).key != key) ++kind;
  }
  size_t kind = 0;
};

class Notes {
 public:
  // Later notes are from this chunk of the input.
  void enter_chunk(uint64_t chunk) { chunk_ = chunk; }

  // `place` returns a string, and is called only for the earliest of its kind so far.
  template <class Place>
  void add(Note note, uint64_t count, Place&& place) {
    Tally& tally = tallies_[note.kind];
    if (count > 0 && (tally.count == 0 || chunk_ < tally.chunk)) tally = {tally.count, chunk_, place()};
    tally.count += count;
  }
  void add(Note note, uint64_t count) {
    add(note, count, [] { return std::string(); });
  }

  void merge(const Notes& other) {
    for (size_t kind = 0; kind < kNoteKinds.size(); ++kind) {
      Tally& mine = tallies_[kind];
      const Tally& theirs = other.tallies_[kind];
      const uint64_t total = mine.count + theirs.count;
      if (mine.count == 0 || (theirs.count > 0 && theirs.chunk < mine.chunk)) mine = theirs;
      mine.count = total;
    }
  }

  std::vector<PackNote> list() const {
    std::vector<PackNote> notes;
    for (size_t kind = 0; kind < kNoteKinds.size(); ++kind) {
      const NoteKind& wording = kNoteKinds[kind];
      const Tally& tally = tallies_[kind];
      if (tally.count > 0)
        notes.push_back({std::string(wording.key), wording.description, tally.count, tally.first, wording.is_warning});
    }
    return notes;
  }

 private:
  struct Tally {
    uint64_t count = 0;
    uint64_t chunk = 0;
    std::string first;
  };

  std::array<Tally, kNoteKinds.size()> tallies_;
  uint64_t chunk_ = 0;
};

}  // namespace shardvec
