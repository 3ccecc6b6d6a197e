// Brings spaces with different vocabularies together, by orthogonal Procrustes on the words they share.
#pragma once

#include "report/result.hpp"
#include "settings/options.hpp"

namespace shardvec {

// The same words' rows on each side, in the base's order.
struct SharedRows {
  std::vector<uint32_t> base;
  std::vector<uint32_t> other;
};

// Refuses spaces with different dimensions or no word in common.
SharedRows shared_rows(const WordSpace& base, const WordSpace& other);

struct AlignSettings {
  SHARDVEC_SETTING(std::optional<uint32_t>, anchors, std::nullopt, "Fit on the N most frequent shared words",
                   range(1).default_is("all"));
  SHARDVEC_SETTING(uint32_t, top, 20, "List the N words that moved most", short_name('k'));
  SHARDVEC_SETTING(uint32_t, among, 20000, "List only from the N most frequent shared words", range(1));
  SHARDVEC_THREADS();
};

struct AlignedVectors {
  Vectors vectors;
  Result result;
};

// Every row of the second run, rotated onto the first with its length kept, and the words that moved most.
AlignedVectors align(const Runs& runs, const AlignSettings& settings, const Hooks& hooks);
// The words that every run has, with rows of length 1.
AlignedVectors average_runs(const Runs& runs, unsigned threads, const Hooks& hooks);
Method average_method(size_t runs);

}  // namespace shardvec
