#include "cli/vectors/query_command.hpp"

namespace shardvec::cli {
namespace {

class SimilarCommand : public QueryCommand {
 public:
  SimilarCommand() : QueryCommand({"word"}) {}

  void declare(Options& options) override {
    declare_queries(options, "Words to look up", "words", "Look up these words too, one a line");
  }

 private:
  std::vector<std::string> read_queries(const std::string& path) const override { return read_words(path); }

  std::vector<Neighbours> search(const Search& where, std::span<const uint32_t> rows) const override {
    return neighbours_of(where.matrix, where.among, rows, where.count, where.threads);
  }
};

const bool similar_registered = register_command<SimilarCommand>({
    .name = "similar",
    .group = Group::vectors,
    .summary = "List the words nearest to a word",
    .description = "Searches exactly, by cosine. With no word given, it prompts on a terminal, and otherwise reads "
                   "one word a line from standard input.",
    .example = "shardvec similar vectors.bin river bank\n"
               "shardvec similar vectors.bin --words terms.txt --top 20 --csv > neighbours.csv",
});

}  // namespace
}  // namespace shardvec::cli
