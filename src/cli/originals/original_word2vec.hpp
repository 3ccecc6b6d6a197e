// Training with word2vec.c's flags, defaults and files.
#pragma once

#include "job/request.hpp"

namespace shardvec {

struct OriginalWord2vec {
  OriginalWord2vec();

  SHARDVEC_SETTING(std::string, train, "", "Text with white space between its tokens, or a pack", required());
  SHARDVEC_SETTING(std::string, output, "", "Where the vectors or classes go; without it, stop after the vocabulary");
  TrainRequest request;
  SHARDVEC_DECLARE(declare_shared(options));
  SHARDVEC_SETTING(uint32_t, hs, 0, "Hierarchical softmax", takes("0|1"));
  SHARDVEC_SETTING(uint32_t, cbow, 1, "CBOW, or with 0 skip-gram", takes("0|1"));
  SHARDVEC_SETTING(uint32_t, classes, 0, "Write this many k-means classes instead of vectors", takes("K"));
  SHARDVEC_SETTING(uint32_t, binary, 0, "Write binary vectors, not text", takes("0|1"));
  SHARDVEC_SETTING(std::string, save_vocab, "", "Write `word count` lines");
  SHARDVEC_SETTING(std::string, read_vocab, "", "Take the words and their counts from such a file");

  void run(const JobHooks& hooks);

 private:
  void declare_shared(Options& options);
};

}  // namespace shardvec
