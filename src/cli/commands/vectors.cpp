// The commands that convert, score and rotate whole vector files.
#include "analysis/align.hpp"
#include "analysis/eval/benchmarks.hpp"
#include "cli/output.hpp"
#include "job/vectors/convert.hpp"
#include "job/vectors/load_vectors.hpp"
#include "job/vectors/run_files.hpp"
#include "job/vectors/vector_output.hpp"
#include "text/tables/lists.hpp"

namespace shardvec::cli {
namespace {

struct ConvertCommand : Command {
  SHARDVEC_POSITIONAL(std::string, input, "IN",
                      "Any format that it writes, or fastText .vec; compressed, zipped or not", required());
  SHARDVEC_DECLARE(
      options.positional("OUT", &target.path, "Ends in .svv, .bin, .vec, .txt, .glove, .npy, .csv or .tsv").required());
  SHARDVEC_GROUP(VectorTarget, target);
  SHARDVEC_SETTING(std::string, words, "", "Write only these words, one a line, in the list's order");
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_GROUP(ConvertSettings, changes);
  SHARDVEC_SETTING(bool, json, false, "Print what was written, and every missing word, as JSON");

  void run() override {
    refuse_json_beside(target.path, declared);
    VectorOutput output(target, terminal());
    const Arguments listed = words.empty() ? Arguments() : read_words(words, lists.encoding, terminal());
    auto [vectors, unknown, composed] = convert_vectors(input, listed, words, changes, terminal());
    output.write(vectors, changes.threads);
    if (!json) return;
    print_json({{"file", target.path},
                {"words", vectors.words.size()},
                {"dim", vectors.matrix.dim()},
                {"unknown", json_of(unknown)},
                {"composed", composed}});
  }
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

struct EvalCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "VECTORS", "A vector file", required());
  SHARDVEC_GROUP(BenchmarkSettings, settings);
  SHARDVEC_SETTING(bool, sections, false, "List each section of the analogy sets too");
  SHARDVEC_GROUP(OutputStyle, style);
  SHARDVEC_THREADS();

  void run() override {
    settings.require_sets();
    const Benchmarks benchmarks(settings, terminal());
    WordSpace space = load_space(path, {.limit = benchmarks.rows_needed(), .threads = threads}, terminal());
    const Result result = benchmarks.evaluate(std::move(space).with_unit_rows(threads), sections, threads, terminal());
    style.show(result);
    if (result.found_nothing) status = kFailed;
  }
};

const bool eval_registered = register_command<EvalCommand>({
    .name = "eval",
    .group = Group::vectors,
    .summary = "Score vectors on analogy and similarity sets",
    .description = "Scores as gensim does: words are compared in upper case, and an item with an unknown word is left "
                   "out, so read each score with its coverage. Repeat --analogies and --pairs for several sets.",
    .example = "shardvec eval vectors.bin --analogies questions-words.txt --pairs wordsim353.tsv --restrict 30000",
});

struct AlignCommand : Command {
  SHARDVEC_POSITIONAL(std::string, base, "BASE", "The space to rotate onto", required());
  SHARDVEC_POSITIONAL(Arguments, paths, "OTHER", "The space to rotate; with --average, one or more", required());
  SHARDVEC_DECLARE(options.setting("output", target.path, "Where the rotated or averaged vectors go").short_name('o'));
  SHARDVEC_GROUP(VectorTarget, target);
  SHARDVEC_SETTING(bool, average, false, "Average all the runs, on the words that every one has");
  SHARDVEC_GROUP(AlignSettings, settings);
  SHARDVEC_GROUP(OutputStyle, style);

  void run() override {
    refuse_json_beside(target.path, declared);
    if (average && target.path.empty()) fail<UsageError>("--average needs somewhere to write; add -o FILE");
    for (const char* name : {"anchors", "top", "among", "csv"}) {
      if (average && declared.given(name)) fail<UsageError>("--{} has no meaning with --average; leave it out", name);
    }
    paths.insert(paths.begin(), base);
    VectorOutput output(target, terminal());
    const Runs runs =
        open_runs(paths, {.threads = settings.threads}, terminal(), average ? RunsFor::measuring : RunsFor::rotating);
    if (!average && runs.series.count > 2) fail<UsageError>("align takes two files, unless you add --average");
    const auto [vectors, result] =
        average ? average_runs(runs, settings.threads, terminal()) : align(runs, settings, terminal());
    output.write(vectors, settings.threads);
    if (!is_standard_output(target.path)) style.show(result);
  }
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
