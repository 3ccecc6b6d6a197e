#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "job/corpus/packing.hpp"

namespace shardvec::cli {
namespace {

class PackCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("INPUT", &inputs_, "Files, folders, archives, globs, or - for standard input").required();
    options.setting("output", output_, "The pack to write").short_name('o');
    options.setting("preview", preview_, "Print the first sentences as tokenized, and write nothing");
    options.setting("preview-sentences", preview_sentences_, "How many --preview prints").range(1);
    options.setting("json", json_, "Print the account, or the preview, as JSON");
    options.bind(settings_);
  }

  ExitStatus run(const Options& options) override {
    if (preview_ || options.given("preview-sentences")) return preview();
    if (output_.empty()) fail<UsageError>("--output is missing: name the pack to write with -o, or give --preview");
    const WrittenPack pack = pack_files(inputs_, output_, settings_, terminal());
    if (json_) print_json(account_json(pack));
    return kDone;
  }

 private:
  ExitStatus preview() const {
    const std::vector<std::string> sentences = preview_files(inputs_, settings_, preview_sentences_, terminal());
    if (json_) {
      print_json({{"sentences", sentences}});
    } else {
      for (const std::string& sentence : sentences) print(sentence + '\n');
    }
    return kDone;
  }

  std::vector<std::string> inputs_;
  std::string output_;
  PackSettings settings_;
  bool preview_ = false;
  uint32_t preview_sentences_ = 20;
  bool json_ = false;
};

const bool pack_registered = register_command<PackCommand>({
    .name = "pack",
    .group = Group::corpus,
    .summary = "Tokenize text into one packed corpus",
    .description = "Reads plain text, JSON lines, CSV, WikiExtractor output and WET, compressed or in archives, in one "
                   "pass and without unpacking anything to disk. The pack keeps every word, so one serves every "
                   "training run.",
    .example = "shardvec pack wiki/ books.tar.gz -o corpus.svp\n"
               "shardvec pack comments.zst --text-field body --where subreddit=science --preview",
});

}  // namespace
}  // namespace shardvec::cli
