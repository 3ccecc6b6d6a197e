// The one way from items (words, phrases or sentences) to vectors, in each of several runs.
#pragma once

#include "corpus_tools/selection.hpp"
#include "report/result.hpp"
#include "text/tables/lists.hpp"

namespace shardvec {

struct RunsSettings {
  SHARDVEC_SETTING(std::optional<SpreadKind>, spread, std::nullopt, "What makes the runs differ",
                   one_of(spread_kind_names()).default_is("as their reports say"));
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_THREADS();
};

struct ItemSettings {
  SHARDVEC_SETTING(std::string, corpus, "", "Count the items in this pack, and use the words around them too",
                   takes("PACK"));
  SHARDVEC_SETTING(uint64_t, rare_below, 5, "Flag an item that is seen fewer times");
  SHARDVEC_GROUP(RunsSettings, runs);
  DocumentChoice documents = {};
};

// One option serves both. A condition on a field that the pack keeps goes to its documents, and the rest stay with the
// table.
void share_conditions(RowChoice& rows, ItemSettings& settings);

// Those of any analysis that takes runs.
const RunsSettings& runs_settings(const auto& settings) {
  if constexpr (requires { settings.vectors; }) {
    return settings.vectors.runs;
  } else {
    return settings.runs;
  }
}

// What an item's vector rests on.
struct ItemEvidence {
  bool has_vector() const { return known_words > 0 || has_contexts; }
  // "word", "words" or "contexts", or two with + between, then any of ":partial", ":composed" and ":rare"; or "none".
  std::string source() const;
  // item, source and count.
  Json json() const;

  std::string item;           // as given
  std::string spelling = {};  // as the vectors have it, with _ between words
  uint32_t words = 0;
  uint32_t known_words = 0;
  bool has_contexts = false;
  bool is_composed = false;
  bool is_rare = false;
  std::optional<uint64_t> count = {};
  uint32_t rarest_row = 0;  // of its known words
};

// For a row that ItemEvidence::json began: orange if the item is rare.
size_t rarity_colour(const Json& item);

struct ItemVectors {
  std::vector<ItemEvidence> evidence;
  Matrix matrix;  // rows of length 1; zeros for an item without a vector
};

// From the items' own words alone. The space's rows must have length 1.
ItemVectors vectors_from_words(const WordSpace& space, std::span<const std::string> items,
                               std::string_view recipe = {});

enum class Resamples { visited, skipped };
using RunVisitor = std::function<void(const WordSpace& run, ItemVectors items)>;

// Scans the corpus once, and holds one run at a time, with rows of length 1. Returns the first run's evidence, and
// warns of items that have little or none. A lone run's resamples are visited after it.
std::vector<ItemEvidence> for_each_run(const RunSeries& runs, std::span<const std::string> items,
                                       const ItemSettings& settings, const Hooks& hooks, const RunVisitor& visit,
                                       Resamples resamples = Resamples::visited);

Method item_method(const ItemSettings& settings);

}  // namespace shardvec
