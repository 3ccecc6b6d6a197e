#include "cli/dry_run.hpp"

#include <cmath>

#include "cli/console.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "machine/limits.hpp"

namespace shardvec::cli {
namespace {

constexpr double kTrialSeconds = 2;

// Both leave room for a slower or busier node than this one.
std::string slurm_memory(uint64_t bytes) {
  return fmt::format("{}M", round_up(divide_up(bytes + bytes / 8, 1 << 20) + 256, 256));
}

std::string slurm_time(double seconds) {
  const auto minutes = static_cast<uint64_t>(std::ceil(1.5 * seconds / 60)) + 5;
  return fmt::format("{:02}:{:02}:00", minutes / 60, minutes % 60);
}

}  // namespace

void print_prediction(const TrainingJob& job, uint64_t output_bytes, bool json) {
  const bool fits = job.memory_bytes() <= job_limits().memory_bytes;
  const double seconds = fits ? static_cast<double>(job.words_to_train()) / job.trial(kTrialSeconds) : 0;
  const unsigned threads = job.request().run.threads;
  if (!fits) {
    log(Level::warning,
        "the model does not fit in {} ({}), so there was no trial; run this inside a large enough job to predict the "
        "time",
        job_limits().memory_from, format_bytes(job_limits().memory_bytes));
  }
  if (json) {
    print_json({{"vocabulary", job.lexicon().words.size()},
                {"words_to_train", job.words_to_train()},
                {"memory_bytes", job.memory_bytes()},
                {"output_bytes", output_bytes},
                {"checkpoint_bytes", job.checkpoint_bytes()},
                {"threads", threads},
                {"predicted_seconds", fits ? Json(seconds) : Json()},
                {"slurm_mem", slurm_memory(job.memory_bytes())},
                {"slurm_time", fits ? Json(slurm_time(seconds)) : Json()}});
    return;
  }
  print(
      fmt::format("vocabulary   {} words\nto train     {} words\nmemory       {}\noutput       {}\n"
                  "checkpoint   {}, and twice that during a save\n",
                  format_count(job.lexicon().words.size()), format_count(job.words_to_train()),
                  format_bytes(job.memory_bytes()), format_bytes(output_bytes), format_bytes(job.checkpoint_bytes())));
  if (fits)
    print(
        fmt::format("time         {} with --threads {}, from a short trial here\n", format_seconds(seconds), threads));
  print(fmt::format("for sbatch   --cpus-per-task={} --mem={}{}\n", threads, slurm_memory(job.memory_bytes()),
                    fits ? " --time=" + slurm_time(seconds) : ""));
}

}  // namespace shardvec::cli
