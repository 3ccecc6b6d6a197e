#include "cli/console.hpp"
#include "cli/originals/original_flags.hpp"
#include "cli/originals/original_word2vec.hpp"
#include "cli/program.hpp"

namespace shardvec::cli {
namespace {

class Word2vecCommand : public Command {
 public:
  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    return arguments.empty() ? std::vector<std::string>{"--help"} : translate_original_flags(std::move(arguments));
  }

  void declare(Options& options) override {
    options.bind(original_);
    options.setting("debug", debug_, "0 logs only warnings and errors");
  }

  ExitStatus run(const Options& /*options*/) override {
    if (debug_ == 0 && program_transport().is_leader()) set_log_level(Level::warning);
    original_.run({terminal(), nullptr, &program_transport()});
    return kDone;
  }

 private:
  OriginalWord2vec original_;
  uint32_t debug_ = 2;
};

const bool word2vec_registered = register_command<Word2vecCommand>({
    .name = "word2vec",
    .group = Group::compatibility,
    .summary = "Train with word2vec.c's flags, defaults and files",
    .description = "Flags take one dash or two. A link to shardvec that is named word2vec runs this command.",
    .example = "shardvec word2vec -train text8 -output vectors.bin -size 200 -cbow 0 -binary 1",
});

}  // namespace
}  // namespace shardvec::cli
