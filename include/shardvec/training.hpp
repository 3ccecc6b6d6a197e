// From a corpus to vectors.
#pragma once

#include "shardvec/vectors.hpp"

namespace shardvec::api {

// Members mean what the settings of those names do. One that is left unset is the preset's to choose.
struct TrainOptions {
  std::optional<bool> cbow = {};
  std::optional<unsigned> dim = {};
  std::optional<unsigned> window = {};
  std::optional<unsigned> negative = {};
  std::optional<bool> hierarchical_softmax = {};
  std::optional<double> sample = {};
  std::optional<std::uint64_t> min_count = {};
  std::optional<unsigned> epochs = {};
  double alpha = 0;  // 0: unset
  std::optional<std::uint64_t> seed = {};
  std::optional<bool> deterministic = {};
  std::optional<unsigned> ensemble = {};
  unsigned threads = 0;  // 0: the CPUs the job may use
  // Any of `train`'s, such as checkpoint, continue_from or output. They overrule the members above.
  Settings settings = {};
  Monitor monitor = {};
  bool keep_context = false;
  // Train exactly these words, in this order, and subsample by these counts, which must fall.
  std::vector<std::pair<std::string, std::uint64_t>> words = {};
  // As the setting continue_from, but from memory, with any context vectors and n-grams, and with its tree if the
  // words and their counts are the same.
  std::optional<WordVectors> start = {};
  bool keep_tree = false;
  // For each of `words`, the share of its tokens that subsampling keeps, instead of what its count gives.
  std::vector<double> kept_shares = {};
};

// `corpus` is a pack, or text as `pack` takes it. With a checkpoint, the same call resumes after Stopped.
WordVectors train(const std::filesystem::path& corpus, const TrainOptions& options = {});

// One run, an epoch at a time, for a caller that looks at the model in between. Copies share the model.
class EpochTrainer {
 public:
  // The weights themselves, which each epoch changes. A model with subwords has no rows in `vectors`.
  struct Weights {
    MatrixView vectors;
    MatrixView context;
    MatrixView tree;
  };

  static EpochTrainer start(const std::filesystem::path& corpus, const TrainOptions& options = {});
  // The learning rate falls from the first to the second. Returns the loss, summed over the epoch.
  double train_epoch(double alpha, double min_alpha, const Monitor& monitor = {});
  Weights weights() const;
  // A copy of the model as it stands, finished as `train` does it.
  WordVectors finished(const Monitor& monitor = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// The memory, disk and time that training would take, as JSON, from a trial of two seconds.
std::string estimate(const std::filesystem::path& corpus, const TrainOptions& options = {});

// A word's way through the tree of hierarchical softmax, from the root. Bit k of `turns` is the answer at nodes[k].
struct TreePath {
  std::vector<std::uint32_t> nodes;
  std::uint64_t turns;
};

// For words that are listed as in TrainOptions.
std::vector<TreePath> tree_paths(std::span<const std::pair<std::string, std::uint64_t>> words);

}  // namespace shardvec::api
