// Making a pack: from text, in one pass over it; from several packs; or from one, by joining its collocations.
#pragma once

#include <optional>
#include <span>

#include "core/hooks.hpp"
#include "core/text.hpp"
#include "corpus/pack.hpp"
#include "corpus_tools/pack_settings.hpp"

namespace shardvec {

// One kind of thing that was skipped, dropped or repaired.
struct PackNote {
  std::string key;          // "malformed_records"
  std::string description;  // "malformed records skipped"
  uint64_t count = 0;
  std::string first;  // where it first happened; may be empty
  bool is_warning = false;

  std::string text() const {
    return description + ": " + format_count(count) + (first.empty() ? "" : "; the first is " + first);
  }
};

struct PackAccount {
  uint64_t files = 0;       // read as text, members of archives included
  uint64_t text_bytes = 0;  // after decompression
  uint64_t documents = 0;
  uint64_t sentences = 0;
  uint64_t tokens = 0;
  uint64_t words = 0;
  uint64_t spills = 0;  // times the table of words was full and was set aside
  double seconds = 0;
  std::vector<PackNote> notes;
};

// Inputs are files, folders, globs or "-". The output must be empty. Throws if the inputs hold no token.
PackAccount pack_text(std::span<const std::string> inputs, const File& output, const PackSettings& settings,
                      const ProgressCallback& progress);

// The same bytes as packing the parts' inputs together, in this order; a note says so if the parts make that
// impossible. Parts that were tokenized differently are refused. Ignores settings.read and settings.tokenizer.
PackAccount merge_packs(std::span<const std::string> parts, const File& output, const PackSettings& settings,
                        const ProgressCallback& progress);

// The first sentences as they would be packed, with single spaces between tokens. Reads no more than it needs.
std::vector<std::string> preview_text(std::span<const std::string> inputs, PackSettings settings, size_t sentences,
                                      std::vector<PackNote>& notes);

// The files that the inputs stand for, in the order in which they are read.
std::vector<std::string> list_input_files(std::span<const std::string> inputs, const ReadSettings& settings);

enum class PhraseScore { word2phrase, npmi };

struct PhraseSettings {
  SHARDVEC_SETTING(PhraseScore, score, PhraseScore::word2phrase, "How pairs of words are scored",
                   one_of({"word2phrase", "npmi"}));
  SHARDVEC_SETTING(std::optional<double>, threshold, std::nullopt, "Join pairs that score above this",
                   default_is("100; 0.5 for npmi"));
  SHARDVEC_SETTING(uint64_t, min_count, 5, "Never join a rarer pair", range(1));
  // If given, these are joined and nothing is learned. They are normalised as the pack was.
  std::optional<std::vector<std::string>> list = std::nullopt;
};

struct PhraseAccount {
  PackAccount pack;
  // With spaces between their words. Learned ones are by falling score.
  std::vector<std::string> phrases;
  uint64_t tokens_before = 0;
};

// Joins with "_" inside sentences, greedily from the left, the longest phrase first. Of `resources`, only the threads,
// memory and temporary folder are used.
PhraseAccount join_phrases(const Pack& pack, const File& output, const PhraseSettings& settings,
                           const PackSettings& resources, const ProgressCallback& progress);

}  // namespace shardvec
