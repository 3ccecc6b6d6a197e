// The commands that look words up.
#include <fmt/ranges.h>
#include <unistd.h>

#include <iostream>

#include "analysis/queries.hpp"
#include "cli/output.hpp"
#include "job/vectors/load_vectors.hpp"
#include "text/strings.hpp"
#include "text/tables/lists.hpp"
#include "text/tables/word_sets.hpp"
#include "text/text_files.hpp"

namespace shardvec::cli {
namespace {

// A long list is expected to have gaps; a word typed out is not.
ExitStatus status_of(const Result& result, const std::string& list_path) {
  return result.found_nothing || (list_path.empty() && !result.json["unknown"].empty()) ? kFailed : kDone;
}

// Queries come from the arguments, a file, standard input or a prompt.
template <QueryKind kKind>
struct QueryCommand : Command {
  static constexpr bool kIsAnalogy = kKind == QueryKind::analogy;

  SHARDVEC_POSITIONAL(std::string, vectors_path, "VECTORS", "A vector file", required());
  SHARDVEC_POSITIONAL(Arguments, words, "WORD",
                      kIsAnalogy ? "Three words: A is to B as C is to what?" : "Words to look up");
  SHARDVEC_SETTING(std::string, queries_path, "",
                   kIsAnalogy ? "Solve these too, three words a line" : "Look up these words too, one a line",
                   named("words"));
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_GROUP(QuerySettings, settings);
  SHARDVEC_GROUP(OutputStyle, style);

  void run() override {
    require_whole_queries(kKind, words.size());
    const bool has_no_query = words.empty() && queries_path.empty();
    if (has_no_query && ::isatty(STDIN_FILENO) == 0) queries_path = "-";
    if (vectors_path == "-" && (has_no_query || queries_path == "-")) {
      fail<UsageError>("the vectors come from standard input, so the queries cannot; give them as arguments");
    }
    if (!queries_path.empty()) {
      const auto listed = kIsAnalogy ? read_analogy_words(queries_path, lists.encoding, terminal())
                                     : read_words(queries_path, lists.encoding, terminal());
      words.insert(words.end(), listed.begin(), listed.end());
    }

    const WordSpace space =
        load_space(vectors_path, {.threads = settings.threads}, terminal()).with_unit_rows(settings.threads);
    if (words.empty()) return prompt(space);
    const Result answers = answer_queries(space, kKind, words, settings, terminal());
    style.show(answers);
    status = status_of(answers, queries_path);
  }

  void prompt(const WordSpace& space) const {
    const std::vector<std::string> headings = query_headings(kKind);
    log(Level::info, "type a query and press Enter; Ctrl-D or EXIT ends");
    for (std::string line;;) {
      flush_output();
      std::cerr << fmt::format("{}> ", fmt::join(headings, " "));
      if (!std::getline(std::cin, line) || line == "EXIT") break;
      const std::vector<std::string> typed = split_fields(line);
      if (typed.size() % headings.size() != 0) {
        log(Level::warning, "a query is {} words, but that was {}", headings.size(), typed.size());
      } else if (!typed.empty()) {
        style.show(answer_queries(space, kKind, typed, settings, terminal()));
      }
    }
    std::cerr << '\n';
  }
};

const bool similar_registered = register_command<QueryCommand<QueryKind::neighbours>>({
    .name = "similar",
    .group = Group::vectors,
    .summary = "List the words nearest to a word",
    .description = "Searches exactly, by cosine. With no word given, it prompts on a terminal, and otherwise reads "
                   "one word a line from standard input.",
    .example = "shardvec similar vectors.bin river bank\n"
               "shardvec similar vectors.bin --words terms.txt --top 20 --csv > neighbours.csv",
});

const bool analogy_registered = register_command<QueryCommand<QueryKind::analogy>>({
    .name = "analogy",
    .group = Group::vectors,
    .summary = "Complete an analogy: A is to B as C is to what?",
    .description = "Lists the words nearest by cosine to B - A + C, each taken at length 1, other than those three. "
                   "With no word given, it prompts on a terminal, and otherwise reads three words a line from "
                   "standard input.",
    .example = "shardvec analogy vectors.bin man king woman",
});

struct CosineCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "VECTORS", "A vector file", required());
  SHARDVEC_POSITIONAL(Arguments, words, "WORD", "Words, taken two at a time");
  SHARDVEC_SETTING(std::string, pairs, "", "Pairs of words, one pair a line");
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_GROUP(OutputStyle, style);
  SHARDVEC_THREADS();

  void run() override {
    if (words.size() % 2 != 0) fail<UsageError>("'{}' has no partner; give words two at a time", words.back());
    if (words.empty() && pairs.empty()) fail<UsageError>("nothing to compare; give two words, or --pairs FILE");
    if (!pairs.empty())
      std::ranges::move(read_pair_words(pairs, lists.encoding, terminal()), std::back_inserter(words));
    const Result result =
        pair_cosines(load_space(path, {.threads = threads, .only_words = words}, terminal()), words, terminal());
    style.show(result);
    status = status_of(result, pairs);
  }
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
