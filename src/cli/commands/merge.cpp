#include "corpus_tools/merge.hpp"

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/pack_options.hpp"

namespace shardvec::cli {
namespace {

class MergeCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &parts_, "The packs, in order").required();
    options.setting("output", output_, "The pack to write").short_name('o').required();
    options.setting("min-count", settings_.min_count, "Drop words that are rarer in the whole").range(1);
    options.setting("dedup", settings_.dedup, "Keep only the first of identical sentences");
    options.setting("json", json_, "Print the account as JSON");
    options.threads(settings_.threads);
    options.bind(settings_, {"memory", "temp-dir"});
  }

  ExitStatus run(const Options& /*options*/) override {
    refuse_overwriting_input(output_, parts_);
    default_temp_dir(settings_, output_);
    make_pack(output_, json_, [&](const File& file) { return merge_packs(parts_, file, settings_, show_progress()); });
    return kDone;
  }

 private:
  std::vector<std::string> parts_;
  std::string output_;
  PackSettings settings_;
  bool json_ = false;
};

const bool merge_registered = register_command<MergeCommand>({
    .name = "merge",
    .group = Group::corpus,
    .summary = "Join packs, as if their inputs had been packed together",
    .description = "Lets a job array pack the parts of a corpus. Give --min-count and --dedup here rather than to the "
                   "parts; they work on a single pack too.",
    .example = "shardvec merge parts/*.svp -o corpus.svp",
});

}  // namespace
}  // namespace shardvec::cli
