#include "cli/command.hpp"
#include "cli/console.hpp"
#include "job/corpus/pack_contents.hpp"

namespace shardvec::cli {
namespace {

class UnpackCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("CORPUS", &path_, "A pack").required();
    options.setting("documents", mark_documents_, "Put an empty line after each document");
  }

  ExitStatus run(const Options& /*options*/) override {
    unpack(Pack(path_), mark_documents_, print);
    return kDone;
  }

 private:
  std::string path_;
  bool mark_documents_ = false;
};

const bool unpack_registered = register_command<UnpackCommand>({
    .name = "unpack",
    .group = Group::corpus,
    .summary = "Print a pack's tokens",
    .description = "Writes one sentence a line to standard output, with single spaces between the tokens.",
    .example = "shardvec unpack corpus.svp | head",
});

}  // namespace
}  // namespace shardvec::cli
