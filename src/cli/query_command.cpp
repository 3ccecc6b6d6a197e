#include "cli/query_command.hpp"

#include <fmt/ranges.h>

#include <iostream>

#include "job/vectors/load_vectors.hpp"
#include "text/strings.hpp"
#include "text/tables/lists.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec::cli {

void QueryCommand::declare(Options& options) {
  options.positional("VECTORS", &vectors_path_, "A vector file").required();
  options.positional("WORD", &words_, words_help_);
  options.setting("words", queries_path_, file_help_);
  options.bind(lists_);
  options.bind(settings_);
  options.bind(style_);
}

ExitStatus QueryCommand::run(const Options& /*options*/) {
  require_whole_queries(kind_, words_.size());
  const bool has_no_query = words_.empty() && queries_path_.empty();
  if (has_no_query && !input_is_terminal()) queries_path_ = "-";
  if (vectors_path_ == "-" && (has_no_query || queries_path_ == "-")) {
    fail<UsageError>("the vectors come from standard input, so the queries cannot; give them as arguments");
  }
  if (!queries_path_.empty()) {
    const auto listed = kind_ == QueryKind::analogy ? read_analogy_words(queries_path_, lists_.encoding, terminal())
                                                    : read_words(queries_path_, lists_.encoding, terminal());
    words_.insert(words_.end(), listed.begin(), listed.end());
  }

  const WordSpace space =
      load_space(vectors_path_, {.threads = settings_.threads}, terminal()).with_unit_rows(settings_.threads);
  if (words_.empty()) {
    prompt(space);
    return kDone;
  }
  const Result answers = answer_queries(space, kind_, words_, settings_, terminal());
  style_.show(answers);
  // A long list is expected to have gaps; a word typed out is not.
  return answers.found_nothing || (queries_path_.empty() && !answers.json["unknown"].empty()) ? kFailed : kDone;
}

void QueryCommand::prompt(const WordSpace& space) const {
  const std::vector<std::string> headings = query_headings(kind_);
  log(Level::info, "type a query and press Enter; Ctrl-D or EXIT ends");
  for (std::string line;;) {
    flush_output();
    std::cerr << fmt::format("{}> ", fmt::join(headings, " "));
    if (!std::getline(std::cin, line) || line == "EXIT") break;
    const std::vector<std::string> words = split_fields(line);
    if (words.size() % headings.size() != 0) {
      log(Level::warning, "a query is {} words, but that was {}", headings.size(), words.size());
    } else if (!words.empty()) {
      style_.show(answer_queries(space, kind_, words, settings_, terminal()));
    }
  }
  std::cerr << '\n';
}

}  // namespace shardvec::cli
