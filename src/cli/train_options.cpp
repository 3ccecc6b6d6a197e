#include "cli/train_options.hpp"

#include "cli/console.hpp"
#include "cli/program.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "kernels/instruction_set.hpp"
#include "machine/limits.hpp"

namespace shardvec::cli {

JobHooks terminal_hooks() { return {terminal(), nullptr, &program_transport()}; }

File open_corpus(std::span<const std::string> inputs, PackSettings settings, const Path& output, unsigned threads) {
  settings.threads = threads;
  if (program_transport().ranks() > 1 && !is_one_pack(inputs))
    log_text(Level::warning, "every rank packs the text for itself; run `shardvec pack` first to do that once");
  return shardvec::open_corpus(inputs, std::move(settings), output, terminal());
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
