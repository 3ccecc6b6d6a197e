// Counts of what was skipped, dropped or repaired, with the first place of each. Each thread keeps its own.
#pragma once

#include <array>

#include "corpus_tools/pack_text.hpp"

namespace shardvec {

enum class Note {
  unreadable_file,
  excluded_file,
  unused_glob,
  repeated_file,
  unseen_field,
  malformed_record,
  missing_field,
  filtered_record,
  uncompared_record,
  heading_row,
  coca_mark,
  spaced_token,
  mended_json,
  stray_byte,
  long_token,
  unusable_token,
  wordless_piece,
  dropped_number,
  dropped_url,
  wrapped_word,
  unlisted_language,
  respelt_word,
  pruned_part,
  deduplicated_part,
  phrased_part,
  unusable_phrase,
  repeated_sentence,
  rare_token,
};
inline constexpr size_t kNoteKinds = static_cast<size_t>(Note::rare_token) + 1;

class Notes {
 public:
  // Later notes are from this chunk of the input.
  void enter_chunk(uint64_t chunk) { chunk_ = chunk; }

  // `place` returns a string, and is called only for the earliest of its kind so far.
  template <class Place>
  void add(Note note, uint64_t count, Place&& place) {
    Tally& tally = tallies_[static_cast<size_t>(note)];
    if (count > 0 && (tally.count == 0 || chunk_ < tally.chunk)) tally = {tally.count, chunk_, place()};
    tally.count += count;
  }
  void add(Note note, uint64_t count) {
    add(note, count, [] { return std::string(); });
  }

  void merge(const Notes& other);
  std::vector<PackNote> list() const;

 private:
  struct Tally {
    uint64_t count = 0;
    uint64_t chunk = 0;
    std::string first;
  };

  std::array<Tally, kNoteKinds> tallies_;
  uint64_t chunk_ = 0;
};

}  // namespace shardvec
