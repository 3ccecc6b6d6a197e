// Whether groups of documents use a word or phrase differently.
#pragma once

#include "analysis/compare/groups.hpp"
#include "report/result.hpp"
#include "text/text_files.hpp"

namespace shardvec {

struct CompareSettings {
  SHARDVEC_SETTING(std::string, corpus, "", "The documents, packed with ⟦keep-field⟧", takes("PACK").required());
  SHARDVEC_GROUP(DocumentChoice, documents);
  SHARDVEC_GROUP(GroupSettings, grouping);
  SHARDVEC_SETTING(std::string, items, "", "The words or phrases to test: one a line, or a table",
                   default_is("the frequent words"));
  SHARDVEC_SETTING(std::string, column, "", "The table's column of items",
                   takes("NAME").needs("items", "which it is part of"));
  SHARDVEC_SETTING(uint32_t, limit, 1000, "Without items, rank the N most frequent words", range(1).excludes("items"));
  SHARDVEC_SETTING(uint32_t, top, 10, "Nearest and telling words for each group", short_name('k').range(1, 1000));
  SHARDVEC_SETTING(uint32_t, passages, 3, "Typical passages for each group", range(0, 100));
  SHARDVEC_SETTING(std::optional<uint32_t>, permutations, {}, "The most for an item",
                   range(1).default_is("10,000, or more where q needs them"));
  SHARDVEC_SETTING(uint64_t, seed, 1, "Seeds the permutations");
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_THREADS();
};

// Of one run. A file in the settings takes the place of `items`. With neither, it ranks the frequent words.
Result compare_usage(const Runs& runs, const CompareSettings& settings, std::vector<std::string> items,
                     const Hooks& hooks);

}  // namespace shardvec
