#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "job/corpus/packing.hpp"

namespace shardvec::cli {
namespace {

class PhrasesCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &path_, "A pack").required();
    options.setting("output", output_, "The pack to write").short_name('o').required();
    options.bind(request_);
    options.setting("json", json_, "Print the account as JSON");
    options.bind(resources_, {"threads", "memory", "temp-dir"});
  }

  ExitStatus run(const Options& /*options*/) override {
    if (json_ && request_.save_list == "-")
      fail<UsageError>("--json and --save-list - both want standard output; name a file");
    const WrittenPack pack = pack_phrases(path_, output_, request_, resources_, terminal());
    if (json_) print_json(account_json(pack));
    return kDone;
  }

 private:
  std::string path_;
  std::string output_;
  PhraseRequest request_;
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
