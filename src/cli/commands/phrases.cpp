#include "corpus_tools/phrases.hpp"

#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/pack_options.hpp"
#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "corpus_tools/input.hpp"

namespace shardvec::cli {
namespace {

class PhrasesCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &path_, "A pack").required();
    options.setting("output", output_, "The pack to write").short_name('o').required();
    options.setting("score", settings_.score, "How pairs of words are scored").one_of({"word2phrase", "npmi"});
    options.setting("threshold", settings_.threshold, "Join pairs that score above this")
        .default_is("100; 0.5 for npmi");
    options.setting("min-count", settings_.min_count, "Never join a rarer pair").range(1);
    options.setting("list", list_, "Join these phrases, one a line, and learn none");
    options.setting("save-list", saved_list_, "Write the phrases, best first, as --list reads them");
    options.setting("json", json_, "Print the account as JSON");
    options.threads(resources_.threads);
    options.bind(resources_, {"memory", "temp-dir"});
  }

  ExitStatus run(const Options& options) override {
    for (const char* learning : {"score", "threshold", "min-count"}) {
      if (!list_.empty() && options.given(learning))
        fail<UsageError>("--{} has no effect with --list; give one or the other", learning);
    }
    refuse_overwriting_input(output_, std::array{path_, list_});
    refuse_overwriting_input(saved_list_, std::array{path_, list_});
    if (json_ && saved_list_ == "-")
      fail<UsageError>("--json and --save-list - both want standard output; name a file");
    default_temp_dir(resources_, output_);
    const Pack pack(path_);
    if (!list_.empty()) settings_.list = read_word_list(list_);
    if (settings_.list && settings_.list->empty()) fail("{}: the list is empty; write one phrase a line", list_);
    std::optional<AtomicFile> saved;
    if (!saved_list_.empty()) saved.emplace(saved_list_);

    make_pack(output_, json_, [&](const File& file) {
      const PhraseAccount account = join_phrases(pack, file, settings_, resources_, show_progress());
      if (saved && !account.phrases.empty()) saved->write(fmt::format("{}\n", fmt::join(account.phrases, "\n")));
      log_phrases(account);
      return account.pack;
    });
    if (saved) saved->commit();
    return kDone;
  }

 private:
  void log_phrases(const PhraseAccount& account) const {
    if (account.pack.tokens == account.tokens_before) {
      return log(Level::warning, "nothing was joined; {}",
                 list_.empty() ? "lower --threshold or --min-count" : "no listed phrase occurs");
    }
    const std::span<const std::string> all = account.phrases;
    log(Level::info, "{} phrases, such as '{}', leave {} fewer tokens", format_count(all.size()),
        fmt::join(all.first(std::min<size_t>(all.size(), 3)), "', '"),
        format_count(account.tokens_before - account.pack.tokens));
  }

  std::string path_;
  std::string output_;
  std::string list_;
  std::string saved_list_;
  PhraseSettings settings_;
  PackSettings resources_;
  bool json_ = false;
};

const bool phrases_registered = register_command<PhrasesCommand>({
    .name = "phrases",
    .group = Group::corpus,
    .summary = "Join collocations, such as new_york, into single tokens",
    .description = "Learns pairs of words from the pack, or takes phrases of any length from a list, and writes a new "
                   "pack. Run it again on the result to learn longer phrases.",
    .example = "shardvec phrases corpus.svp -o phrases.svp\n"
               "shardvec phrases corpus.svp -o phrases.svp --list terms.txt",
});

}  // namespace
}  // namespace shardvec::cli
