#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/originals/original_flags.hpp"
#include "job/corpus/packing.hpp"

namespace shardvec::cli {
namespace {

class Word2PhraseCommand : public Command {
 public:
  void declare(Options& options) override {
    options.setting("train", input_, "The text to read").required();
    options.setting("output", output_, "The text to write").required();
    options.setting("min-count", phrases_.min_count, "Never join rarer words or pairs");
    options.setting("threshold", phrases_.threshold, "Join pairs that score above this");
    options.setting("debug", debug_, "0 logs only warnings and errors");
    options.bind(settings_, {"threads", "memory", "temp-dir"});
  }

  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    return translate_original_flags(std::move(arguments));
  }

  ExitStatus run(const Options& /*options*/) override {
    if (debug_ == 0) set_log_level(Level::warning);
    join_phrases_in_text(input_, output_, phrases_, settings_, terminal());
    return kDone;
  }

 private:
  std::string input_;
  std::string output_;
  uint32_t debug_ = 2;
  PhraseSettings phrases_ = {.threshold = 100};
  PackSettings settings_;
};

const bool word2phrase_registered = register_command<Word2PhraseCommand>({
    .name = "word2phrase",
    .group = Group::compatibility,
    .summary = "Join collocations in a text file, with the original tool's flags",
    .description =
        "Takes word2phrase's flags, with one dash or two, and its defaults. Pairs never span lines, and blank "
        "lines are left out. A link named word2phrase runs this command.",
    .example = "shardvec word2phrase -train text8 -output text8-phrase -threshold 200",
});

}  // namespace
}  // namespace shardvec::cli
