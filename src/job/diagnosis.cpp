#include "job/diagnosis.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "job/needs.hpp"
#include "kernels/instruction_set.hpp"

namespace shardvec {
namespace {

// Rare words lie close together in sound models too, so only the frequent ones are looked at.
constexpr size_t kWordsExamined = 5000;
constexpr double kCollapsedCosine = 0.95;

// Over all pairs, from the length of the directions' sum.
double mean_cosine(const Matrix& vectors, size_t rows) {
  std::vector<float> sum(vectors.dim());
  for (size_t row = 0; row < rows; ++row) {
    std::vector<float> direction(vectors.row(row).begin(), vectors.row(row).end());
    normalize(direction);
    add_scaled(sum, direction.data(), 1);
  }
  const auto count = static_cast<double>(rows);
  return (dot(sum, sum) - count) / (count * (count - 1));
}

void warn_if_collapsed(const TrainingJob& job, double cosine) {
  if (cosine < kCollapsedCosine) return;
  const ModelSettings& settings = job.request().model;
  job.hooks().say(Level::warning,
                  "the vectors have collapsed into one direction (a mean cosine of {:.3f}), so their neighbours mean "
                  "little. Training was too short to tell words apart, with {} tokens and ⟦epochs⟧ {}; add text, raise "
                  "⟦epochs⟧{}",
                  cosine, format_count(job.lexicon().tokens), settings.epochs,
                  settings.sample > 0 && settings.sample < 1e-3 ? ", or keep more of the text with ⟦sample⟧ 1e-3" : "");
}

}  // namespace

double frequent_words_cosine(const TrainingJob& job, const Matrix& vectors) {
  const std::span<const uint64_t> counts = job.lexicon().words.counts().first(
      std::min<size_t>({kWordsExamined, job.lexicon().words.size(), vectors.rows()}));
  const size_t trained = counts.size() - static_cast<size_t>(std::ranges::count(counts, 0U));
  return trained < 2 ? 0 : mean_cosine(vectors, trained);
}

void describe_start(const TrainingJob& job) {
  const auto& [model, run] = std::tie(job.request().model, job.request().run);
  const Hooks& hooks = job.hooks();
  const unsigned replicas = job.run().replicas.value_or(1);
  const unsigned ranks = job.hooks().transport->ranks();
  hooks.say(Level::info,
            "training {} words x {} dimensions on {} tokens: epochs {}, threads {}{}, {}, about {} of memory",
            format_count(job.lexicon().words.size()), model.dim, format_count(job.lexicon().tokens), model.epochs,
            run.threads,
            ranks > 1      ? fmt::format(" on each of {} ranks", ranks)
            : replicas > 1 ? fmt::format(" in {} replicas", replicas)
                           : "",
            current_instruction_set(), format_bytes(memory_needed(job)));
  hooks.say(Level::detail, "{} tokens are of words that were left out",
            format_count(job.pack().totals().tokens - job.lexicon().tokens));
  for (uint32_t member = 1; member < model.ensemble; ++member)
    hooks.say(Level::detail, "member {} has the seed {}", member + 1, model.of_member(member).seed);
  const JobLimits& limits = job_limits();
  if (run.threads > limits.most_cpus) {
    hooks.say(Level::warning, "⟦threads⟧ is {}, but {} allows {} CPUs; more threads than CPUs gain nothing",
              run.threads, limits.cpus_from, limits.most_cpus);
  }
  if (model.deterministic && run.threads > model.logical_workers * replicas) {
    hooks.say(Level::warning, "only {} threads can be kept busy; raise ⟦logical-workers⟧ to use more",
              model.logical_workers);
  }
}

void describe_result(const TrainingJob& job, const TrainResult& result) {
  const Hooks& hooks = job.hooks();
  const RunRecord& record = result.record;
  const Tally total = record.state.total();
  hooks.say(Level::info, "trained on {} words in {}: {:.2f}M words/s", format_count(total.tokens),
            format_seconds(record.seconds), static_cast<double>(total.tokens) / record.seconds / 1e6);
  for (size_t epoch = 0; epoch < record.state.epochs.size(); ++epoch)
    hooks.say(Level::detail, "epoch {}: loss {:.4f}", epoch + 1, record.state.epochs[epoch].mean_loss());
  if (total.predictions == 0) {
    const std::string text =
        "no two words were left in one sentence, so nothing was learnt; lower ⟦min-count⟧, or try ⟦sample⟧ 0";
    // Subsampling can empty a toy corpus by chance. Otherwise no run of it could learn anything.
    const bool is_certain =
        job.request().model.sample == 0 || job.pack().totals().tokens <= job.pack().totals().sentences;
    if (job.request().must_learn && is_certain) throw Error(text);
    hooks.say(Level::warning, "{}", text);
  }
  warn_if_collapsed(job, result.mean_cosine);
}

}  // namespace shardvec
