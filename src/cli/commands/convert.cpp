#include "cli/command.hpp"
#include "cli/output_style.hpp"
#include "job/load_vectors.hpp"
#include "job/vector_output.hpp"
#include "text/tables/lists.hpp"

namespace shardvec::cli {
namespace {

class ConvertCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("IN", &input_, "Any format that it writes, or fastText .vec; compressed, zipped or not")
        .required();
    options.positional("OUT", &target_.path, "Ends in .bin, .vec, .txt, .glove, .npy, .csv or .tsv").required();
    options.bind(target_);
    options.setting("words", words_path_, "Write only these words, one a line, in the list's order");
    options.bind(lists_);
    options.setting("limit", limit_, "Read only the first N rows").range(1).default_is("all");
    options.setting("normalize", normalize_, "Scale each vector to length 1");
    options.setting("center", center_,
                    "Take out the direction that the first 30,000 words share, and scale to length 1");
    options.setting("json", json_, "Print what was written, and every missing word, as JSON");
    options.threads(threads_);
  }

  ExitStatus run(const Options& options) override {
    refuse_json_beside(target_.path, options);
    VectorOutput output(target_, {input_, words_path_}, terminal());
    const std::vector<std::string> words =
        words_path_.empty() ? std::vector<std::string>() : read_words(words_path_, lists_.encoding, terminal());
    WordSpace space = load_space(input_, {.limit = limit_.value_or(UINT32_MAX), .threads = threads_}, terminal());
    if (center_) {
      Vectors whole = std::move(space).release();
      center_rows(whole.matrix, threads_);
      if (whole.subwords) whole.subwords->match_unit_rows(whole.words, true);
      space = WordSpace(std::move(whole), input_);
    }
    auto [vectors, unknown, composed] = words.empty() ? WordSelection{std::move(space).release(), {}}
                                                      : select_words(space, words, words_path_, terminal());
    if (normalize_) normalize_rows(vectors.matrix, threads_);
    output.write(vectors, threads_);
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
  std::optional<uint32_t> limit_;
  bool normalize_ = false;
  bool center_ = false;
  bool json_ = false;
  uint32_t threads_ = 1;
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
