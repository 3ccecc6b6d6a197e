#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/original_flags.hpp"
#include "cli/pack_options.hpp"
#include "cli/unpacking.hpp"
#include "core/atomic_file.hpp"
#include "core/text.hpp"
#include "corpus_tools/phrases.hpp"
#include "job/output_guards.hpp"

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
    options.threads(settings_.threads);
    options.bind(settings_, {"memory", "temp-dir"});
  }

  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    return translate_original_flags(std::move(arguments));
  }

  ExitStatus run(const Options& /*options*/) override {
    if (debug_ == 0) set_log_level(Level::warning);
    refuse_overwriting_text(output_, {&input_, 1}, settings_);
    default_temp_dir(settings_, output_);
    AtomicFile output(output_);
    unpack(Pack(joined_pack()), false, [&](std::string_view text) { output.write(text); });
    output.commit();
    return kDone;
  }

 private:
  File joined_pack() const {
    File words = File::temporary(temp_dir_of(settings_));
    log_account(pack_text({&input_, 1}, words, settings_, show_progress()));
    File joined = File::temporary(temp_dir_of(settings_));
    const PhraseAccount account = join_phrases(Pack(std::move(words)), joined, phrases_, settings_, show_progress());
    log(Level::info, "joined {} pairs, of {} kinds", format_count(account.tokens_before - account.pack.tokens),
        format_count(account.phrases.size()));
    return joined;
  }

  static PackSettings original_settings() {
    PackSettings settings;
    settings.read.format = InputFormat::lines;
    settings.tokenizer.kind = TokenizerKind::whitespace;
    return settings;
  }

  std::string input_;
  std::string output_;
  uint32_t debug_ = 2;
  PhraseSettings phrases_ = {.threshold = 100, .list = std::nullopt};
  PackSettings settings_ = original_settings();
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
