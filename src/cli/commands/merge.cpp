#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/json.hpp"
#include "job/corpus/packing.hpp"

namespace shardvec::cli {
namespace {

class MergeCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &parts_, "The packs, in order").required();
    options.setting("output", output_, "The pack to write").short_name('o').required();
    options.setting("min-count", settings_.min_count, "Drop words that are rarer in the whole").range(1);
    options.bind(settings_, {"dedup"});
    options.setting("json", json_, "Print the account as JSON");
    options.bind(settings_, {"threads", "memory", "temp-dir"});
  }

  ExitStatus run(const Options& /*options*/) override {
    const WrittenPack pack = merge_files(parts_, output_, settings_, terminal());
    if (json_) print_json(account_json(pack));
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
