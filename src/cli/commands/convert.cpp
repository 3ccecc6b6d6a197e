#include "job/vectors/convert.hpp"
#include "cli/command.hpp"
#include "cli/output_style.hpp"
#include "job/vectors/vector_output.hpp"
#include "text/tables/lists.hpp"

namespace shardvec::cli {
namespace {

class ConvertCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("IN", &input_, "Any format that it writes, or fastText .vec; compressed, zipped or not")
        .required();
    options.positional("OUT", &target_.path, "Ends in .svv, .bin, .vec, .txt, .glove, .npy, .csv or .tsv").required();
    options.bind(target_);
    options.setting("words", words_path_, "Write only these words, one a line, in the list's order");
    options.bind(lists_);
    options.bind(changes_);
    options.setting("json", json_, "Print what was written, and every missing word, as JSON");
  }

  ExitStatus run(const Options& options) override {
    refuse_json_beside(target_.path, options);
    VectorOutput output(target_, terminal());
    const std::vector<std::string> words =
        words_path_.empty() ? std::vector<std::string>() : read_words(words_path_, lists_.encoding, terminal());
    auto [vectors, unknown, composed] = convert_vectors(input_, words, words_path_, changes_, terminal());
    output.write(vectors, changes_.threads);
    if (json_) {
      print_json({{"file", target_.path},
                  {"words", vectors.words.size()},
                  {"dim", vectors.matrix.dim()},
                  {"unknown", json_of(unknown)},
                  {"composed", composed}});
    }
    return kDone;
  }

 private:
  std::string input_;
  VectorTarget target_;
  std::string words_path_;
  ListEncoding lists_;
  ConvertSettings changes_;
  bool json_ = false;
};

const bool convert_registered = register_command<ConvertCommand>({
    .name = "convert",
    .group = Group::vectors,
    .summary = "Write vectors in another format, whole or in part",
    .description = "The input's format is found from its content, and the output's from its ending. NAME.npy comes "
                   "with its words in NAME.words.txt, and the Embedding Projector's NAME.tsv with NAME.metadata.tsv.",
    .example = "shardvec convert vectors.bin vectors.npy\n"
               "shardvec convert vectors.bin terms.csv --words terms.txt --normalize",
});

}  // namespace
}  // namespace shardvec::cli
