#include <fmt/ranges.h>

#include <iostream>

#include "analysis/queries.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/originals/original_fasttext.hpp"
#include "cli/originals/original_flags.hpp"
#include "cli/program.hpp"
#include "core/error.hpp"
#include "job/vectors/load_vectors.hpp"

namespace shardvec::cli {
namespace {

class FastTextCommand : public Command {
 public:
  // Here -verbose takes a level, and every command's --verbose does not.
  std::vector<std::string> translate(std::vector<std::string> arguments) const override {
    std::ranges::replace(arguments, std::string("-verbose"), std::string("-debug"));
    return arguments.empty() ? std::vector<std::string>{"--help"} : translate_original_flags(std::move(arguments));
  }

  void declare(Options& options) override {
    options.positional("TASK", &task_, "skipgram, cbow, print-word-vectors or nn").required();
    options.positional("MODEL", &model_, "For the last two, a .bin file");
    options.positional("K", &query_.top, "For nn, how many neighbours");
    options.bind(original_);
    options.setting("debug", debug_, "fastText's -verbose: 0 logs only warnings and errors");
  }

  ExitStatus run(const Options& /*options*/) override {
    if (debug_ == 0 && program_transport().is_leader()) set_log_level(Level::warning);
    if (task_ == "skipgram" || task_ == "cbow") {
      if (!model_.empty()) fail<UsageError>("unexpected argument '{}'; name the text with -input", model_);
      original_.run(task_ == "cbow" ? Architecture::cbow : Architecture::skipgram,
                    {terminal(), nullptr, &program_transport()});
      return kDone;
    }
    if (task_ != "nn" && task_ != "print-word-vectors")
      fail<UsageError>("fastText's '{}' is not offered; the tasks are skipgram, cbow, print-word-vectors and nn",
                       task_);
    if (model_.empty()) fail<UsageError>("{} needs a model; name its .bin file", task_);
    WordSpace space = load_space(model_, {.threads = query_.threads}, terminal());
    task_ == "nn" ? print_neighbours(std::move(space).with_unit_rows(query_.threads)) : print_vectors(space);
    return kDone;
  }

 private:
  // As fastText does, it takes each word exactly as typed, and gives zeros for one without a vector.
  static void print_vectors(const WordSpace& space) {
    for (std::string word; std::cin >> word; flush_output()) {
      std::vector<float> values(space.matrix().dim());
      if (const std::optional<uint32_t> row = space.find_exactly(word)) {
        std::ranges::copy(space.matrix().row(*row), values.begin());
      } else if (const auto composed = space.subwords() ? space.subwords()->compose({&word, 1}) : std::nullopt) {
        values = composed->values;
      }
      print(fmt::format("{} {} \n", word, fmt::join(values, " ")));
    }
  }

  void print_neighbours(const WordSpace& space) const {
    for (std::string word; print("Query word? "), flush_output(), std::cin >> word;) {
      const Result result = answer_queries(space, QueryKind::neighbours, {&word, 1}, query_, terminal());
      for (const Json& answer : result.json["results"]) {
        for (const Json& near : answer["neighbours"])
          print(fmt::format("{} {:g}\n", plain_text(near["word"]), near["cosine"].get<double>()));
      }
    }
  }

  std::string task_;
  std::string model_;
  QuerySettings query_;
  OriginalFastText original_;
  uint32_t debug_ = 2;
};

const bool fasttext_registered = register_command<FastTextCommand>({
    .name = "fasttext",
    .group = Group::compatibility,
    .summary = "Train and query with fastText's flags, defaults and files",
    .description = "Flags take one dash or two. A link to shardvec that is named fasttext runs this command.",
    .example = "shardvec fasttext skipgram -input text.txt -output model -dim 300\n"
               "shardvec fasttext print-word-vectors model.bin < words.txt",
});

}  // namespace
}  // namespace shardvec::cli
