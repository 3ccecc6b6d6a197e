#include "analysis/embed.hpp"
#include "cli/command.hpp"
#include "cli/result_output.hpp"
#include "job/vectors/run_files.hpp"
#include "job/vectors/vector_output.hpp"

namespace shardvec::cli {
namespace {

class EmbedCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("VECTORS", &paths_, "A vector file, or runs to align and average").required();
    options.setting("output", target_.path, "Where the rows go: .csv, or any vector format").short_name('o').required();
    options.bind(target_);
    options.bind_except(settings_, {"spread"});
    output_.declare(options);
  }

  ExitStatus run(const Options& /*options*/) override {
    output_.open(target_.path);
    VectorOutput rows(target_, terminal(), true);
    const Runs runs = open_runs(paths_, settings_.vectors.runs, terminal());
    auto [items, result] = embed_items(runs, settings_, {}, output_.wants_page(), terminal());
    rows.write(std::move(items), result.step(false), settings_.vectors.runs.threads);
    output_.show(result);
    return kDone;
  }

 private:
  std::vector<std::string> paths_;
  VectorTarget target_;
  EmbedSettings settings_;
  ResultOutput output_;
};

const bool embed_registered = register_command<EmbedCommand>({
    .name = "embed",
    .group = Group::findings,
    .summary = "Give a vector to each word, phrase or sentence of a list",
    .description =
        "Writes one row for each item, in order and as spelt. An item's vector comes from its words, and "
        "with --corpus also from the words around it in the pack, with no training. In CSV each row says how "
        "it was made and how often the item was seen.",
    .example = "shardvec embed vectors.bin --items stimuli.csv --column brand --corpus corpus.svp -o brands.csv",
});

}  // namespace
}  // namespace shardvec::cli
