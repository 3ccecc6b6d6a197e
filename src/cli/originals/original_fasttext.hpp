// Training with fastText's flags, defaults and files.
#pragma once

#include "job/request.hpp"

namespace shardvec {

struct OriginalFastText {
  enum class Loss { negatives, tree };

  OriginalFastText();

  SHARDVEC_SETTING(std::string, input, "", "Text with white space between its tokens, or a pack");
  SHARDVEC_SETTING(std::string, output, "", "Write PREFIX.bin and PREFIX.vec", takes("PREFIX"));
  TrainRequest request;
  SHARDVEC_DECLARE(declare_shared(options));
  SHARDVEC_SETTING(uint32_t, minn, 3, "The fewest characters in an n-gram", range(0, 100));
  SHARDVEC_SETTING(uint32_t, maxn, 6, "The most; 0 for no n-grams", range(0, 100));
  SHARDVEC_SETTING(uint32_t, bucket, 2'000'000, "The n-grams are hashed into this many", range(0, 100'000'000));
  SHARDVEC_SETTING(Loss, loss, Loss::negatives, "Negative sampling, or hierarchical softmax", one_of({"ns", "hs"}));
  SHARDVEC_SETTING(bool, save_output, false, "Write the context vectors to PREFIX.output", named("saveOutput"));
  SHARDVEC_SETTING(uint32_t, word_ngrams, 1, "Only classifiers use another", named("wordNgrams").range(1, 1));
  SHARDVEC_SETTING(uint32_t, rate_interval, 100, "No effect: the rate falls after every batch", named("lrUpdateRate"));

  void run(Architecture architecture, const JobHooks& hooks);

 private:
  void declare_shared(Options& options);
};

}  // namespace shardvec
