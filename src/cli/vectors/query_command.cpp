#include "cli/vectors/query_command.hpp"

#include <fmt/ranges.h>

#include <iostream>

#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/json.hpp"

namespace shardvec::cli {

void QueryCommand::declare_queries(Options& options, std::string words_help, std::string file_option,
                                   std::string file_help) {
  options.positional("VECTORS", &vectors_path_, "A vector file").required();
  options.positional("WORD", &words_, std::move(words_help));
  options.setting(std::move(file_option), queries_path_, std::move(file_help));
  options.setting("top", top_, "Answers to list for each query").short_name('k').range(1);
  options.setting("among", among_, "Take answers from the N most frequent words only").range(1).default_is("all");
  style_.declare(options);
  options.threads(threads_);
}

ExitStatus QueryCommand::run(const Options& /*options*/) {
  style_.check();
  if (words_.size() % headings_.size() != 0) {
    fail<UsageError>("a query is {} words, but {} were given", headings_.size(), words_.size());
  }
  const bool has_no_query = words_.empty() && queries_path_.empty();
  if (has_no_query && !input_is_terminal()) queries_path_ = "-";
  if (vectors_path_ == "-" && (has_no_query || queries_path_ == "-")) {
    fail<UsageError>("the vectors come from standard input, so the queries cannot; give them as arguments");
  }
  if (!queries_path_.empty()) {
    for (std::string& word : read_queries(queries_path_)) words_.push_back(std::move(word));
  }

  const Vectors vectors = read_unit_vectors(vectors_path_, threads_);
  WordFinder finder(vectors.words, vectors_path_);
  if (words_.empty()) {
    prompt(vectors, finder);
    return kDone;
  }
  // A long list is expected to have gaps; a word typed out is not.
  const Tally tally = answer(vectors, finder, words_);
  return tally.answered == 0 || (queries_path_.empty() && tally.answered < tally.asked) ? kFailed : kDone;
}

QueryCommand::Tally QueryCommand::answer(const Vectors& vectors, WordFinder& finder,
                                         std::span<const std::string> words) const {
  const size_t width = headings_.size();
  std::vector<uint32_t> rows;
  for (size_t first = 0; first < words.size(); first += width) {
    for (const std::string& word : words.subspan(first, width)) {
      if (const std::optional<uint32_t> row = finder.find(word)) rows.push_back(*row);
    }
    rows.resize(rows.size() - rows.size() % width);
  }
  const std::vector<Neighbours> found = search({vectors.matrix, among_.value_or(UINT32_MAX), top_, threads_}, rows);
  const Json unknown = finder.report_unknown();
  const auto word_at = [&](uint32_t row) { return std::string(vectors.words.word(row)); };

  if (style_.json) {
    Json results = Json::array();
    for (size_t query = 0; query < found.size(); ++query) {
      Json& result = results.emplace_back();
      for (size_t i = 0; i < width; ++i) result[headings_[i]] = word_at(rows[query * width + i]);
      Json& neighbours = result["neighbours"] = Json::array();
      for (const auto [row, score] : found[query]) neighbours.push_back({{"word", word_at(row)}, {"cosine", score}});
    }
    print_json({{"results", std::move(results)}, {"unknown", unknown}});
  } else {
    std::vector<std::string> headings = headings_;
    headings.insert(headings.end(), {"rank", "neighbour", "cosine"});
    Table table(headings);
    for (size_t query = 0; query < found.size(); ++query) {
      uint64_t rank = 0;
      for (const auto [row, score] : found[query]) {
        std::vector<Table::Cell> cells;
        for (size_t i = 0; i < width; ++i) cells.emplace_back(word_at(rows[query * width + i]));
        cells.insert(cells.end(), {++rank, word_at(row), double{score}});
        table.add(std::move(cells));
      }
    }
    style_.print_table(table);
  }
  return {words.size() / width, found.size()};
}

void QueryCommand::prompt(const Vectors& vectors, WordFinder& finder) const {
  log(Level::info, "type a query and press Enter; Ctrl-D or EXIT ends");
  for (std::string line;;) {
    flush_output();
    std::cerr << fmt::format("{}> ", fmt::join(headings_, " "));
    if (!std::getline(std::cin, line) || line == "EXIT") break;
    const std::vector<std::string> words = split_words(line);
    if (words.size() % headings_.size() != 0) {
      log(Level::warning, "a query is {} words, but that was {}", headings_.size(), words.size());
    } else if (!words.empty()) {
      answer(vectors, finder, words);
    }
  }
  std::cerr << '\n';
}

}  // namespace shardvec::cli
