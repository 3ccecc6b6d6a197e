#include "cli/train_options.hpp"

#include "cli/console.hpp"
#include "cli/pack_options.hpp"
#include "cli/program.hpp"
#include "shardvec/core/error.hpp"
#include "shardvec/core/text.hpp"
#include "shardvec/kernels/instruction_set.hpp"
#include "shardvec/machine/limits.hpp"

namespace shardvec::cli {

void declare_model_options(Options& options, ModelSettings& model) {
  options.section("Model");
  options.choice("model", model.architecture, {"skipgram", "cbow"}, "The architecture");
  options.add("dim", model.dim, "N", "Dimensions of a vector").range(1, kMaxDim);
  options.add("window", model.window, "N", "The farthest a context word may be from the centre").range(1, kMaxWindow);
  options.flag("fixed-window", model.fixed_window, "Use the whole window always, not a random part of it");
  options.add("negative", model.negative, "N", "Negative samples; 0 needs --hs").range(0, kMaxNegatives);
  options.add("ns-exponent", model.ns_exponent, "X", "Negatives are drawn by count to this power").range(-4, 4);
  options.choice("negatives-per", model.negatives_per, {"window", "pair"},
                 "Share negatives across a window, or draw fresh ones for each pair as word2vec.c does, at a fraction "
                 "of the speed");
  options
      .add("negative-reuse", model.negative_reuse, "N",
           "Windows, some sentences apart, that use each drawn negative while it is in cache")
      .range(1, kMaxNegativeReuse);
  options.flag("hs", model.hierarchical_softmax, "Train hierarchical softmax too; with --negative 0, only that");
  options.add("sample", model.sample, "X", "Thin out words whose share of the text is above this; 0 keeps all")
      .range(0, 1);
  options.add("min-count", model.min_count, "N", "Leave out rarer words");
  options.add("max-vocab", model.max_vocab, "N", "Keep at most this many of the most frequent words").range(2);
  options.add("epochs", model.epochs, "N", "Passes over the corpus").range(1, kMaxEpochs);
  options.add("alpha", model.alpha, "X", "The starting learning rate").default_is("0.025; 0.05 for CBOW");
  options.add("min-alpha", model.min_alpha, "X", "The learning rate at the end").range(0).default_is("alpha / 10,000");

  options.section("Consistency");
  options.add("seed", model.seed, "N", "Seeds every random choice");
  options.flag("deterministic", model.deterministic, "Give the same bytes on any number of threads");
  options
      .add("logical-workers", model.logical_workers, "N",
           "With --deterministic, the most threads that can be kept busy; it changes the result")
      .range(1, kMaxLogicalWorkers);
  options.flag("bootstrap", model.bootstrap, "Resample the documents, with replacement, by the seed");
}

void declare_run_options(Options& options, RunSettings& run, std::string& instruction_set) {
  options.section("Machine");
  options.threads(run.threads);
  options.choice("io", run.io, {"mmap", "read"}, "How the pack is read; `read` suits parallel file systems");
  options.choice("pin", run.pinning, {"auto", "on", "off"},
                 "Pin threads to CPUs; `auto` does when they fill the job's cores");
  options.add("hot-rows", run.hot_rows, "N", "Most frequent rows that each thread trains in a private copy")
      .range(0, 65536)
      .default_is(fmt::format("up to {}, by the threads and the corpus", kMostHotRows));
  options.add("merge-every", run.merge_every, "TOKENS", "With shardvec-mpi, what a rank trains between exchanges")
      .range(1)
      .default_is("by the corpus and the ranks");
  options.choice("kernel", run.kernel, {"tuned", "reference"},
                 "The SIMD kernel, or the plain and slow one that checks it");
  options.add("instruction-set", instruction_set, "NAME", "avx512, avx2, sse4, neon or portable")
      .default_is("the best available");
}

void choose_instruction_set(const std::string& name) {
  if (!name.empty()) use_instruction_set(name);
}

JobHooks terminal_hooks() {
  return {.progress = show_progress(),
          .notify =
              [](Notice notice, const std::string& text) {
                log_text(notice == Notice::warning ? Level::warning : Level::info, text);
              },
          .transport = &program_transport()};
}

File open_corpus(std::span<const std::string> inputs, PackSettings settings, const Path& output, unsigned threads) {
  if (is_one_pack(inputs)) return File::open(inputs.front());
  settings.threads = threads;
  default_temp_dir(settings, output);
  if (program_transport().ranks() > 1) {
    log_text(Level::warning, "every rank packs the text for itself; run `shardvec pack` first to do that once");
  }
  const File packed =
      File::temporary(settings.temp_dir.empty() ? std::filesystem::temp_directory_path() : Path(settings.temp_dir));
  log_account(pack_text(inputs, packed, settings, show_progress()));
  return packed.duplicate(inputs.size() == 1 ? inputs.front() : inputs.front() + " and the other inputs");
}

void log_start(const TrainingJob& job) {
  const TrainRequest& request = job.request();
  const unsigned ranks = program_transport().ranks();
  log(Level::info, "training {} words x {} dimensions on {} tokens: epochs {}, threads {}{}, {}, about {} of memory",
      format_count(job.lexicon().words.size()), request.model.dim, format_count(job.lexicon().tokens),
      request.model.epochs, request.run.threads, ranks > 1 ? fmt::format(" on each of {} ranks", ranks) : "",
      current_instruction_set(), format_bytes(job.memory_bytes()));
  log(Level::detail, "{} tokens are of words that were left out",
      format_count(job.pack().totals().tokens - job.lexicon().tokens));
  const JobLimits& limits = job_limits();
  if (request.run.threads > limits.cpus) {
    log(Level::warning, "--threads is {}, but {} allows {} CPUs; more threads than CPUs gain nothing",
        request.run.threads, limits.cpus_from, limits.cpus);
  }
  if (request.model.deterministic && request.run.threads > request.model.logical_workers) {
    log(Level::warning, "only {} threads can be kept busy; raise --logical-workers to use more",
        request.model.logical_workers);
  }
}

void log_result(const TrainResult& result) {
  const RunRecord& record = result.record;
  const Tally total = record.state.total();
  log(Level::info, "trained on {} words in {}: {:.2f}M words/s", format_count(total.tokens),
      format_seconds(record.seconds), static_cast<double>(total.tokens) / record.seconds / 1e6);
  for (size_t epoch = 0; epoch < record.state.epochs.size(); ++epoch) {
    log(Level::detail, "epoch {}: loss {:.4f}", epoch + 1, record.state.epochs[epoch].mean_loss());
  }
  if (total.predictions == 0) {
    log_text(Level::warning,
             "no two words were left in one sentence, so the vectors are as they started; lower --min-count, or try "
             "--sample 0");
  }
}

}  // namespace shardvec::cli
