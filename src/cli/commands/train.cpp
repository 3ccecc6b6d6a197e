#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/dry_run.hpp"
#include "cli/output_style.hpp"
#include "cli/signals.hpp"
#include "cli/train_options.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "job/output_guards.hpp"
#include "job/report.hpp"
#include "job/train_outputs.hpp"
#include "job/train_settings.hpp"

namespace shardvec::cli {
namespace {

class TrainCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("INPUT", &inputs_, "A pack, or text as `pack` takes it").required();
    options.setting("dry-run", dry_run_, "Predict memory, output size and time from a short trial, and write nothing");
    options.setting("json", json_, "Print the prediction, or the finished run's report, as JSON");
    options.bind(settings_);
    while (options.all()[text_options_.begin].name != "input-format") ++text_options_.begin;
    text_options_.end = options.all().size();
  }

  void check_settings() const override { settings_.checked_request(1); }

  ExitStatus run(const Options& options) override {
    JobHooks hooks = terminal_hooks();
    const bool leads = hooks.transport->is_leader();
    request_ = settings_.checked_request(hooks.transport->ranks());
    refuse_json_beside(names_.vectors, options);
    if (!names_.format) names_.format = vector_format_for(names_.vectors);
    check_inputs(options);
    std::optional<TrainOutputs> outputs;
    if (leads && !dry_run_) {
      // The outputs may go inside it. A failure is explained when the job opens it.
      std::error_code ignored;
      if (!request_.checkpoint.empty()) std::filesystem::create_directories(request_.checkpoint, ignored);
      outputs.emplace(names_);
    }

    const Pack pack(open_corpus(inputs_, pack_settings_, names_.vectors, request_.run.threads));
    if (!request_.checkpoint.empty() && !dry_run_) hooks.stop = &catch_stop_signals();
    TrainingJob job(pack, request_, hooks);
    if (dry_run_) {
      if (leads) print_prediction(job, names_.vector_bytes(job), json_);
      return kDone;
    }
    if (outputs) outputs->require_room(job);
    log_start(job);
    std::optional<TrainResult> result = job.run();
    if (!result) {
      log_text(Level::info, "stopped early; run the same command again to resume");
      return kStoppedEarly;
    }
    log_result(*result);
    if (outputs) outputs->write(job, *result, settings(options), hooks.transport->ranks());
    if (outputs) log(Level::info, "wrote {}", names_.vectors);
    if (leads && json_) print_json(training_report(job, *result, settings(options), hooks.transport->ranks()));
    return kDone;
  }

 private:
  // A pack's own recipe says how it was made, and the options for text would only contradict it.
  Json settings(const Options& options) const {
    Json values = options.values();
    for (size_t index = text_options_.begin; is_one_pack(inputs_) && index < text_options_.end; ++index)
      values.erase(options.all()[index].key());
    return values;
  }

  void check_inputs(const Options& options) const {
    const bool packed = is_one_pack(inputs_);
    std::vector<std::string> files = {request_.keep_words, request_.init, request_.continue_from};
    if (packed) files.push_back(inputs_.front());
    if (!request_.checkpoint.empty()) files.push_back(Checkpoint::file_in(request_.checkpoint));
    for (const Path& output : names_.paths()) {
      refuse_as_output(output, files);
      if (dry_run_ && output.has_parent_path() && !std::filesystem::exists(output.parent_path()))
        log(Level::warning, "{}: its folder does not exist; make it before the real run", output.string());
      if (!packed) refuse_overwriting_text(output, inputs_, pack_settings_);
    }
    for (size_t index = text_options_.begin; packed && index < text_options_.end; ++index) {
      const Option& option = options.all()[index];
      if (option.was_given)
        log(Level::warning, "--{} has no effect, as {} is packed already", option.name, inputs_.front());
    }
  }

  std::vector<std::string> inputs_;
  TrainSettings settings_;
  OutputNames& names_ = settings_.outputs;
  TrainRequest& request_ = settings_.request;
  PackSettings& pack_settings_ = settings_.text;
  bool dry_run_ = false;
  bool json_ = false;
  // Those that say how text is packed, as places in Options::all().
  struct {
    size_t begin = 0;
    size_t end = 0;
  } text_options_;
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
