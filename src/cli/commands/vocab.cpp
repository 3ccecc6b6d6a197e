#include <algorithm>
#include <unordered_map>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "corpus/pack.hpp"
#include "corpus_tools/input.hpp"
#include "corpus_tools/normalize.hpp"

namespace shardvec::cli {
namespace {

// As for `train`, so that "rare" means "would get no vector".
constexpr uint64_t kRareBelow = 5;

class VocabCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &path_, "A pack").required();
    options.setting("words", list_, "Report on these words, one a line: their counts, and which are rare or missing");
    options.setting("min-count", min_count_, "Leave out rarer words; with --words, call them rare")
        .range(1)
        .default_is("1; 5 with --words");
    options.setting("limit", limit_, "Print only the most frequent words").range(1);
    options.setting("json", json_, "Print JSON");
  }

  ExitStatus run(const Options& /*options*/) override {
    if (limit_ && !list_.empty()) fail<UsageError>("--limit has no effect with --words; give one or the other");
    const Pack pack(path_);
    list_.empty() ? print_all(pack) : report_on_list(pack);
    return kDone;
  }

 private:
  struct Found {
    uint64_t count = 0;
    uint64_t rank = 0;
  };

  // A word at a time, even as JSON, since there may be tens of millions.
  void print_all(const Pack& pack) const {
    if (json_) print("{\"words\": [");
    uint64_t printed = 0;
    pack.for_each_word([&](std::string_view word, uint64_t count) {
      if (count < min_count_.value_or(1) || printed++ == limit_) return false;
      if (json_) {
        const std::string quoted = Json(word).dump(-1, ' ', false, Json::error_handler_t::replace);
        print(fmt::format("{}\n  {{\"word\": {}, \"count\": {}}}", printed > 1 ? "," : "", quoted, count));
      } else {
        print(fmt::format("{} {}\n", word, count));
      }
      return true;
    });
    if (json_) print("\n]}\n");
  }

  void report_on_list(const Pack& pack) const {
    const std::vector<std::string> typed = read_word_list(list_);
    if (typed.empty()) fail("{}: the list is empty; write one word a line", list_);
    std::vector<std::string> tokens;
    for (const std::string& word : typed) tokens.push_back(normalize_word(word, pack.recipe()));
    std::unordered_map<std::string_view, Found> found;
    for (const std::string& token : tokens) found[token] = {};
    uint64_t rank = 0;
    size_t unseen = found.size();
    pack.for_each_word([&](std::string_view word, uint64_t count) {
      ++rank;
      const auto entry = found.find(word);
      if (entry == found.end()) return true;
      entry->second = {count, rank};
      return --unseen > 0;
    });

    const uint64_t rare_below = min_count_.value_or(kRareBelow);
    Json words = Json::array();
    Json rare = Json::array();
    Json missing = Json::array();
    for (size_t index = 0; index < typed.size(); ++index) {
      const Found& entry = found[tokens[index]];
      if (std::ranges::any_of(std::string_view("+#$%&@*="), [&](char symbol) {
            return std::ranges::count(typed[index], symbol) > std::ranges::count(tokens[index], symbol);
          })) {
        log(Level::warning,
            "{}: '{}' is counted as '{}', since the pack's tokenizer drops symbols; `--tokenizer whitespace` keeps "
            "them",
            list_, typed[index], tokens[index]);
      }
      const char* status = entry.count == 0 ? "missing" : entry.count < rare_below ? "rare" : "ok";
      if (entry.count < rare_below) (entry.count == 0 ? missing : rare).push_back(typed[index]);
      words.push_back({{"word", typed[index]},
                       {"token", tokens[index]},
                       {"count", entry.count},
                       {"rank", entry.count == 0 ? Json() : Json(entry.rank)},
                       {"status", status}});
      if (!json_) print(fmt::format("{} {} {}\n", tokens[index], entry.count, status));
    }
    if (json_) print_json({{"min_count", rare_below}, {"words", words}, {"rare", rare}, {"missing", missing}});
    flush_output();
    log(Level::info, "of {} words, {} are missing and {} occur fewer than {} times{}", typed.size(), missing.size(),
        rare.size(), rare_below, rare.empty() ? "" : "; `train --keep-words` keeps the rare ones");
  }

  std::string path_;
  std::string list_;
  std::optional<uint64_t> min_count_;
  std::optional<uint64_t> limit_;
  bool json_ = false;
};

const bool vocab_registered = register_command<VocabCommand>({
    .name = "vocab",
    .group = Group::corpus,
    .summary = "Print a pack's words and counts, or check a list against them",
    .description =
        "Prints `word count` lines, most frequent first. With --words, each listed word is spelt as the pack "
        "spells it, and its line ends with ok, rare or missing.",
    .example = "shardvec vocab corpus.svp --limit 20\n"
               "shardvec vocab corpus.svp --words stimuli.txt",
});

}  // namespace
}  // namespace shardvec::cli
