#include "bench/node_survey.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"

namespace shardvec::cli {
namespace {

class BenchCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &path_, "A pack; without one, 30 million tokens of 200,000 words are generated");
    options.setting("json", json_, "Print JSON");
    options.bind(settings_);
  }

  ExitStatus run(const Options& /*options*/) override {
    const Survey survey = survey_node(path_, settings_, terminal());
    print(json_ ? json_text(survey.json) : survey.text);
    return kDone;
  }

 private:
  std::string path_;
  SurveySettings settings_;
  bool json_ = false;
};

const bool bench_registered = register_command<BenchCommand>({
    .name = "bench",
    .group = Group::training,
    .summary = "Measure this machine's speed and scaling, and recommend flags",
    .description = "Times the reader alone, and then packing and lock-free, deterministic and replicated training on "
                   "1, 2, 4... threads, with each trainer's loss. On a cluster, run it inside a job.",
    .example = "shardvec bench corpus.svp",
});

}  // namespace
}  // namespace shardvec::cli
