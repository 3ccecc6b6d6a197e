#include <sstream>

#include "cli/vectors/query_command.hpp"
#include "core/error.hpp"
#include "corpus_tools/input.hpp"

namespace shardvec::cli {
namespace {

class AnalogyCommand : public QueryCommand {
 public:
  AnalogyCommand() : QueryCommand({"a", "b", "c"}) {}

  void declare(Options& options) override {
    declare_queries(options, "Three words: A is to B as C is to what?", "words", "Solve these too, three words a line");
  }

 private:
  // A benchmark's section lines and expected answers are passed over, so that one can be given as it is.
  std::vector<std::string> read_queries(const std::string& path) const override {
    const std::string name = path == "-" ? "standard input" : path;
    std::istringstream text(read_text_file(path));
    std::vector<std::string> queries;
    std::string line;
    for (size_t number = 1; std::getline(text, line); ++number) {
      const std::vector<std::string> words = split_words(line);
      if (words.empty() || words[0] == ":" || words[0] == "#") continue;
      if (words.size() != 3 && words.size() != 4) {
        fail("{}: line {} is not three words; write them as in `man king woman`", name, number);
      }
      queries.insert(queries.end(), words.begin(), words.begin() + 3);
    }
    if (queries.empty()) fail("{}: holds no query; write three words a line, as in `man king woman`", name);
    return queries;
  }

  std::vector<Neighbours> search(const Search& where, std::span<const uint32_t> rows) const override {
    std::vector<Analogy> analogies;
    for (size_t i = 0; i < rows.size(); i += 3) analogies.push_back({rows[i], rows[i + 1], rows[i + 2]});
    return solve_analogies(where.matrix, where.among, analogies, where.count, where.threads);
  }
};

const bool analogy_registered = register_command<AnalogyCommand>({
    .name = "analogy",
    .group = Group::vectors,
    .summary = "Complete an analogy: A is to B as C is to what?",
    .description = "Lists the words nearest by cosine to B - A + C, each taken at length 1, other than those three. "
                   "With no word given, it prompts on a terminal, and otherwise reads three words a line from "
                   "standard input.",
    .example = "shardvec analogy vectors.bin man king woman",
});

}  // namespace
}  // namespace shardvec::cli
