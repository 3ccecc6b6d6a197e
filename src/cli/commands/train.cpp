#include "cli/console.hpp"
#include "cli/output_style.hpp"
#include "cli/program.hpp"
#include "cli/signals.hpp"
#include "job/needs.hpp"
#include "job/train_files.hpp"

namespace shardvec::cli {
namespace {

class TrainCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("INPUT", &inputs_, "A pack, or text as `pack` takes it").required();
    options.setting("dry-run", dry_run_, "Predict memory, output size and time from a short trial, and write nothing");
    options.setting("json", json_, "Print the prediction, or the finished run's report, as JSON");
    options.bind(settings_);
  }

  ExitStatus run(const Options& options) override {
    refuse_json_beside(settings_.outputs.vectors, options);
    JobHooks hooks{terminal(), nullptr, &program_transport()};
    const auto save_on_signals = [&] {
      if (!settings_.request.checkpoint.empty()) hooks.stop = &catch_stop_signals();
    };
    const Json result =
        dry_run_ ? predict_training(inputs_, settings_, options, hooks)
                 : parse_record(train_files(inputs_, settings_, options, hooks, save_on_signals).provenance.record);
    if (hooks.transport->is_leader() && (json_ || dry_run_)) print(json_ ? json_text(result) : prediction_text(result));
    return kDone;
  }

 private:
  std::vector<std::string> inputs_;
  TrainSettings settings_;
  bool dry_run_ = false;
  bool json_ = false;
};

const bool train_registered = register_command<TrainCommand>({
    .name = "train",
    .group = Group::training,
    .summary = "Train word vectors from a pack or from text",
    .description = "Text is packed into a temporary file first. To train on a corpus more than once, run `pack` and "
                   "train on the result.",
    .example = "shardvec train corpus.svp -o vectors.bin\n"
               "shardvec train news.jsonl.zst -o vectors.vec --dim 100 --checkpoint state --report run.json",
});

}  // namespace
}  // namespace shardvec::cli
