#include "job/output_guards.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/file_roles.hpp"
#include "corpus/pack.hpp"
#include "corpus_tools/pack_text.hpp"
#include "model/checkpoint.hpp"
#include "vectors/vector_format.hpp"

namespace shardvec {
namespace {

bool is_file(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

}  // namespace

void refuse_as_output(const Path& output, std::span<const std::string> inputs) {
  refuse_overwriting_input(output, with_word_lists(inputs));
  if (is_file(output) && (Pack::is_pack(output) || Checkpoint::is_checkpoint(output)))
    fail<UsageError>("{}: the output would replace a pack or a checkpoint; choose another name", output.string());
}

void refuse_overwriting_text(const Path& output, std::span<const std::string> inputs, const PackSettings& settings) {
  refuse_overwriting_input(output, std::array{settings.tokenizer.abbreviations_file});
  refuse_overwriting_input(output, inputs);
  if (!is_file(output)) return;
  if (Pack::is_pack(output)) {
    allow_replacing(output);
  } else {
    refuse_overwriting_input(output, list_input_files(inputs, settings.read));
  }
}

void refuse_pack_over_corpus(const Path& output) {
  constexpr std::array kCorpusEndings = {".txt", ".csv", ".tsv", ".json", ".jsonl", ".gz",
                                         ".tgz", ".zst", ".bz2", ".xz",   ".tar",   ".zip"};
  if (std::ranges::count(kCorpusEndings, output.extension()) > 0 && is_file(output) && !Pack::is_pack(output)) {
    fail<UsageError>(
        "{}: the pack would replace this file, which looks like a corpus; give the pack a name that ends in .svp",
        output.string());
  }
}

}  // namespace shardvec
