#include "analysis/align.hpp"
#include "cli/command.hpp"
#include "cli/output_style.hpp"
#include "job/vectors/load_vectors.hpp"
#include "job/vectors/run_files.hpp"
#include "job/vectors/vector_output.hpp"

namespace shardvec::cli {
namespace {

class AlignCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("BASE", &base_path_, "The space to rotate onto").required();
    options.positional("OTHER", &other_paths_, "The space to rotate; with --average, one or more").required();
    options.setting("output", target_.path, "Where the rotated or averaged vectors go").short_name('o');
    options.bind(target_);
    options.setting("average", average_, "Average all the runs, on the words that every one has");
    options.bind(settings_);
    options.bind(style_);
  }

  ExitStatus run(const Options& options) override {
    check(options);
    std::vector<std::string> paths = other_paths_;
    paths.insert(paths.begin(), base_path_);
    VectorOutput output(target_, terminal());
    const Runs runs =
        open_runs(paths, {.threads = settings_.threads}, terminal(), average_ ? RunsFor::measuring : RunsFor::rotating);
    if (!average_ && runs.series.count > 2) fail<UsageError>("align takes two files, unless you add --average");
    const auto [vectors, result] =
        average_ ? average_runs(runs, settings_.threads, terminal()) : align(runs, settings_, terminal());
    output.write(vectors, settings_.threads);
    if (!is_standard_output(target_.path)) style_.show(result);
    return kDone;
  }

 private:
  void check(const Options& options) const {
    refuse_json_beside(target_.path, options);
    if (!average_) return;
    if (target_.path.empty()) fail<UsageError>("--average needs somewhere to write; add -o FILE");
    for (const char* name : {"anchors", "top", "among", "csv"}) {
      if (options.given(name)) fail<UsageError>("--{} has no meaning with --average; leave it out", name);
    }
  }

  std::string base_path_;
  std::vector<std::string> other_paths_;
  VectorTarget target_;
  bool average_ = false;
  AlignSettings settings_;
  OutputStyle style_;
};

const bool align_registered = register_command<AlignCommand>({
    .name = "align",
    .group = Group::vectors,
    .summary = "Rotate one space onto another, or average several runs",
    .description = "Finds the rotation that best matches the words two spaces share (orthogonal Procrustes), applies "
                   "it to all of OTHER, and lists the words that moved most. With --average it combines runs into "
                   "one steadier model.",
    .example = "shardvec align 1900s.bin 1990s.bin -o 1990s-aligned.bin\n"
               "shardvec align --average run1.bin run2.bin run3.bin -o average.bin",
});

}  // namespace
}  // namespace shardvec::cli
