#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/vectors/inputs.hpp"
#include "cli/vectors/output.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace shardvec::cli {
namespace {

class ConvertCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("IN", &input_, "word2vec binary or text, GloVe or fastText .vec, compressed or not").required();
    options.positional("OUT", &output_.path, "Ends in .bin, .vec, .txt, .glove, .npy, .csv or .tsv").required();
    output_.declare_format(options);
    options.setting("words", words_path_, "Write only these words, one a line, in the list's order");
    options.setting("limit", limit_, "Read only the first N rows").range(1).default_is("all");
    options.setting("normalize", normalize_, "Scale each vector to length 1");
    options.setting("json", json_, "Print what was written, and every missing word, as JSON");
    options.threads(threads_);
  }

  ExitStatus run(const Options& options) override {
    output_.open(options, std::vector{input_, words_path_});
    const std::vector<std::string> words = words_path_.empty() ? std::vector<std::string>() : read_words(words_path_);
    Vectors vectors = read_vector_file(input_, threads_, limit_.value_or(UINT32_MAX));
    Json unknown = Json::array();
    if (!words.empty()) vectors = take_rows(vectors, find_rows(vectors.words, words, unknown));
    if (normalize_) normalize_rows(vectors.matrix, threads_);
    output_.write(vectors, threads_);
    if (json_) {
      print_json({{"file", output_.path},
                  {"words", vectors.words.size()},
                  {"dim", vectors.matrix.dim()},
                  {"unknown", std::move(unknown)}});
    }
    return kDone;
  }

 private:
  std::vector<uint32_t> find_rows(const Vocabulary& known, const std::vector<std::string>& words, Json& unknown) const {
    WordFinder finder(known, input_);
    std::vector<bool> taken(known.size());
    std::vector<uint32_t> rows;
    size_t repeats = 0;
    for (const std::string& word : words) {
      const std::optional<uint32_t> row = finder.find(word);
      if (!row) continue;
      if (taken[*row]) {
        ++repeats;
      } else {
        taken[*row] = true;
        rows.push_back(*row);
      }
    }
    unknown = finder.report_unknown();
    if (rows.empty()) fail("{}: none of its words is in {}; write one word a line", words_path_, input_);
    log(Level::info, "{}: {} found, {} missing, {} repeated", words_path_, format_count(rows.size()),
        format_count(unknown.size()), format_count(repeats));
    return rows;
  }

  std::string input_;
  VectorOutput output_;
  std::string words_path_;
  std::optional<uint32_t> limit_;
  bool normalize_ = false;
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
