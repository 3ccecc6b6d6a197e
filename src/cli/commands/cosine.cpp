#include <cmath>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/vectors/inputs.hpp"
#include "cli/vectors/table.hpp"
#include "core/error.hpp"
#include "core/json.hpp"

namespace shardvec::cli {
namespace {

class CosineCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &vectors_path_, "A vector file").required();
    options.positional("WORD", &words_, "Words, taken two at a time");
    options.setting("pairs", pairs_path_, "Pairs of words, one pair a line");
    style_.declare(options);
    options.threads(threads_);
  }

  ExitStatus run(const Options& /*options*/) override {
    style_.check();
    const std::vector<WordPair> pairs = gather_pairs();
    const Vectors vectors = read_vector_file(vectors_path_, threads_);
    WordFinder finder(vectors.words, vectors_path_);
    Table table({"word1", "word2", "cosine"});
    Json results = Json::array();
    size_t known = 0;
    for (const WordPair& pair : pairs) {
      const std::optional<uint32_t> first = finder.find(pair.first);
      const std::optional<uint32_t> second = finder.find(pair.second);
      double value = NAN;
      if (first && second) {
        value = cosine(vectors.matrix.row(*first), vectors.matrix.row(*second));
        ++known;
      }
      table.add({pair.first, pair.second, value});
      results.push_back({{"word1", pair.first}, {"word2", pair.second}, {"cosine", value}});
    }
    const Json unknown = finder.report_unknown();
    if (style_.json) {
      print_json({{"pairs", std::move(results)}, {"unknown", unknown}});
    } else {
      style_.print_table(table);
    }
    return known == 0 || (pairs_path_.empty() && known < pairs.size()) ? kFailed : kDone;
  }

 private:
  std::vector<WordPair> gather_pairs() const {
    if (words_.size() % 2 != 0) fail<UsageError>("'{}' has no partner; give words two at a time", words_.back());
    if (words_.empty() && pairs_path_.empty()) fail<UsageError>("nothing to compare; give two words, or --pairs FILE");
    std::vector<WordPair> pairs;
    for (size_t i = 0; i < words_.size(); i += 2) pairs.push_back({words_[i], words_[i + 1]});
    if (pairs_path_.empty()) return pairs;
    const PairSet listed = read_pairs(pairs_path_, PairScores::ignored);
    pairs.insert(pairs.end(), listed.pairs.begin(), listed.pairs.end());
    return pairs;
  }

  std::string vectors_path_;
  std::vector<std::string> words_;
  std::string pairs_path_;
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
