#include "analysis/queries.hpp"
#include "cli/command.hpp"
#include "cli/output_style.hpp"
#include "job/vectors/load_vectors.hpp"
#include "text/tables/word_sets.hpp"
#include "text/text_files.hpp"

namespace shardvec::cli {
namespace {

class CosineCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &vectors_path_, "A vector file").required();
    options.positional("WORD", &words_, "Words, taken two at a time");
    options.setting("pairs", pairs_path_, "Pairs of words, one pair a line");
    options.bind(lists_);
    options.bind(style_);
    options.threads(threads_);
  }

  ExitStatus run(const Options& /*options*/) override {
    if (words_.size() % 2 != 0) fail<UsageError>("'{}' has no partner; give words two at a time", words_.back());
    if (words_.empty() && pairs_path_.empty()) fail<UsageError>("nothing to compare; give two words, or --pairs FILE");
    if (!pairs_path_.empty()) {
      for (std::string& word : read_pair_words(pairs_path_, lists_.encoding, terminal()))
        words_.push_back(std::move(word));
    }
    const Result result = pair_cosines(
        load_space(vectors_path_, {.threads = threads_, .only_words = words_}, terminal()), words_, terminal());
    style_.show(result);
    return result.found_nothing || (pairs_path_.empty() && !result.json["unknown"].empty()) ? kFailed : kDone;
  }

 private:
  std::string vectors_path_;
  std::vector<std::string> words_;
  std::string pairs_path_;
  ListEncoding lists_;
  OutputStyle style_;
  uint32_t threads_ = 1;
};

const bool cosine_registered = register_command<CosineCommand>({
    .name = "cosine",
    .group = Group::vectors,
    .summary = "Give the cosine of each pair of words",
    .description = "Prints one row for each pair, in order. A pair with an unknown word keeps its row and has no "
                   "value, so the output lines up with the list.",
    .example = "shardvec cosine vectors.bin river bank\n"
               "shardvec cosine vectors.bin --pairs pairs.csv --csv > cosines.csv",
});

}  // namespace
}  // namespace shardvec::cli
