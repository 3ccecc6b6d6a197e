#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/json.hpp"
#include "job/corpus/pack_contents.hpp"
#include "text/text_files.hpp"

namespace shardvec::cli {
namespace {

class VocabCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &path_, "A pack").required();
    options.setting("words", list_, "Report on these words, one a line: their counts, and which are rare or missing");
    options.setting("min-count", min_count_, "Leave out rarer words; with --words, call them rare")
        .range(1)
        .default_is("1; 5 with --words");
    options.setting("limit", limit_, "Print only the most frequent words").range(1).excludes("words");
    options.bind(lists_);
    options.setting("json", json_, "Print JSON");
    options.threads(threads_);
  }

  ExitStatus run(const Options& /*options*/) override {
    const Pack pack(path_);
    if (list_.empty()) {
      list_vocabulary(pack, min_count_.value_or(1), limit_, json_, print);
      return kDone;
    }
    const ListCoverage found =
        check_word_list(pack, list_, lists_.encoding, min_count_.value_or(ListCoverage::kRareBelow), terminal());
    const Json phrases = count_missing_phrases(pack, found, threads_, terminal());
    if (json_) {
      Json json = found.json();
      json["phrases"] = phrases;
      print_json(json);
    } else {
      for (const auto& entry : found.entries)
        print(fmt::format("{} {} {}\n", entry.token, entry.count, found.status(entry)));
    }
    flush_output();
    log_text(Level::info, found.summary());
    return kDone;
  }

 private:
  std::string path_;
  std::string list_;
  ListEncoding lists_;
  std::optional<uint64_t> min_count_;
  std::optional<uint64_t> limit_;
  bool json_ = false;
  uint32_t threads_ = 1;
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
