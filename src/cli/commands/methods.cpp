#include "job/vectors/methods.hpp"

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "files/atomic_file.hpp"
#include "files/streams.hpp"

namespace shardvec::cli {
namespace {

class MethodsCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("FILE", &paths_, "Vectors, reports, a sweep's folder, or an analysis's JSON").required();
    options.setting("bibtex", bibtex_path_, "Write the references here, and not after the paragraph");
    options.setting("json", json_, "Print JSON");
    options.threads(threads_);
  }

  ExitStatus run(const Options& /*options*/) override {
    std::optional<AtomicFile> bibtex;
    if (!bibtex_path_.empty()) bibtex.emplace(bibtex_path_);
    const Method method = describe_methods(gather_records(paths_, threads_, terminal()), terminal());
    if (bibtex) {
      bibtex->write(method.bibtex());
      bibtex->commit();
    }
    if (json_) {
      print_json({{"paragraph", method.text()}, {"bibtex", method.bibtex()}});
    } else if (!bibtex || !is_standard_output(bibtex_path_)) {
      print(method.text() + (bibtex ? "\n" : "\n\n" + method.bibtex()));
    }
    return kDone;
  }

 private:
  std::vector<std::string> paths_;
  std::string bibtex_path_;
  bool json_ = false;
  uint32_t threads_ = 1;
};

const bool methods_registered = register_command<MethodsCommand>({
    .name = "methods",
    .group = Group::findings,
    .summary = "Write a methods paragraph, with its references",
    .description = "Describes the corpus and its filters, the settings, the runs and their agreement, and any later "
                   "steps, from the vectors' records and what --json printed. The references are in BibTeX.",
    .example = "shardvec methods runs/ warmth.json --bibtex methods.bib",
});

}  // namespace
}  // namespace shardvec::cli
