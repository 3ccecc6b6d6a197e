#include "cli/command.hpp"
#include "cli/console.hpp"
#include "shardvec/corpus/pack.hpp"

namespace shardvec::cli {
namespace {

class UnpackCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", path_, "A pack").required();
    options.flag("documents", mark_documents_, "Put an empty line after each document");
  }

  ExitStatus run(const Options& /*options*/) override {
    const Pack pack(path_);
    const Vocabulary vocabulary = pack.vocabulary();
    BlockReader reader(pack);
    std::string text;
    bool in_sentence = false;
    for (size_t block = 0; block < pack.blocks().size(); ++block) {
      text.clear();
      for (const Symbol symbol : reader.read(block)) {
        if (symbol >= kFirstWord) {
          if (in_sentence) text += ' ';
          text += vocabulary.word(symbol - kFirstWord);
        } else {
          text += symbol == kEndOfDocument && mark_documents_ ? "\n\n" : "\n";
        }
        in_sentence = symbol >= kFirstWord;
      }
      print(text);
    }
    return kDone;
  }

 private:
  std::string path_;
  bool mark_documents_ = false;
};

const bool registered = register_command<UnpackCommand>({
    .name = "unpack",
    .group = Group::corpus,
    .summary = "Print a pack's tokens",
    .description = "Writes one sentence a line to standard output, with single spaces between the tokens.",
    .example = "shardvec unpack corpus.svp | head",
});

}  // namespace
}  // namespace shardvec::cli
