#include "job/needs.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "job/trial.hpp"

namespace shardvec {
namespace {

// Both leave room for a slower or busier node than this one.
std::string slurm_memory(uint64_t bytes) {
  return fmt::format("{}M", round_up(divide_up(bytes + bytes / 8, 1 << 20) + 256, 256));
}

std::string slurm_time(double seconds) {
  const auto minutes = static_cast<uint64_t>(std::ceil(1.5 * seconds / 60)) + 5;
  return fmt::format("{:02}:{:02}:00", minutes / 60, minutes % 60);
}

// Of one run, by a short trial; in a blend, the mean of the two kinds.
double member_seconds(const TrainingJob& job) {
  constexpr double kTrialSeconds = 2;
  const ModelSettings& settings = job.request().model;
  const uint32_t kinds = settings.blend ? 2 : 1;
  double seconds = 0;
  for (uint32_t member = 0; member < kinds; ++member)
    seconds += static_cast<double>(job.lexicon().tokens * settings.epochs) /
               time_training(job, settings.of_member(member), job.run(), kTrialSeconds / kinds).words_per_second;
  return seconds / kinds;
}

}  // namespace

uint64_t checkpoint_bytes(const TrainingJob& job) {
  const ModelSettings& settings = job.request().model;
  const uint64_t words = job.lexicon().words.size();
  const Composition& composition = job.layout().composition();
  const uint64_t sum = settings.ensemble > 1 ? composition.rows() * Table::row_bytes_for(settings.dim) : 0;
  return model_bytes(settings, composition) + composition.bytes() + sum + job.lexicon().words.letter_bytes() +
         8 * words;
}

uint64_t checkpoint_folder_bytes(const TrainingJob& job) {
  const unsigned trainers = job.hooks().transport->ranks() * job.run().replicas.value_or(1);
  const ModelSettings& model = job.request().model;
  const uint64_t samples = model.resamples == 0 ? 0
                                                : model_bytes(model, job.layout().composition()) +
                                                      uint64_t{model.resamples - 1} * job.lexicon().words.size() *
                                                          Table::row_bytes_for(model.dim);
  return std::min(model.members(), trainers) * checkpoint_bytes(job) + samples;
}

uint64_t memory_needed(const TrainingJob& job, unsigned replicas) {
  constexpr uint64_t kProgramBytes = uint64_t{40} << 20;
  const Transport& transport = *job.hooks().transport;
  const uint64_t words = job.lexicon().words.size();
  RunSettings own = job.run();
  own.threads = static_cast<uint32_t>(divide_up(own.threads, replicas));
  const uint64_t replica_bytes =
      checkpoint_bytes(job) +
      trainer_bytes(job.request().model, own, job.layout().composition(), transport.ranks() * replicas);
  // Composed words are summed into rows of their own, which then cannot take the output table's place.
  const ModelSettings& model = job.request().model;
  const uint64_t composing = !model.subwords ? 0
                                             : job.layout().composition().bytes() + uint64_t{4} * model.buckets +
                                                   (job.request().wants_outputs ? model.outputs_per_word() : 0) *
                                                       words * Table::row_bytes_for(model.dim);
  // The whole's vectors wait while the resamples train.
  const uint64_t waiting =
      model.resamples == 0 ? 0 : model_bytes(model, job.layout().composition()) / (job.request().wants_outputs ? 1 : 2);
  // Smoothing copies the rows, and lists each one's neighbours.
  const uint64_t smoothing = model.smooth > 0 ? words * (Table::row_bytes_for(model.dim) + 512) : 0;
  return waiting + smoothing +
         transport.ranks_on_node() *
             (kProgramBytes + 24 * words + composing + job.earlier_model_bytes() + replicas * replica_bytes);
}

void require_memory(const TrainingJob& job) {
  const JobLimits& limits = job_limits();
  if (memory_needed(job) <= limits.memory_bytes) return;
  const unsigned ranks = job.hooks().transport->ranks_on_node();
  fail<OutOfMemory>(
      "{}: {} words at {} dimensions need {}{}, and {} is {}; raise ⟦min-count⟧, set ⟦max-vocab⟧, lower ⟦dim⟧, or "
      "ask for more memory",
      job.pack().name(), format_count(job.lexicon().words.size()), job.request().model.dim,
      format_bytes(memory_needed(job)), ranks > 1 ? fmt::format(" for this node's {} ranks", ranks) : "",
      limits.memory_from, format_bytes(limits.memory_bytes));
}

uint32_t members_within_budget(const Pack& pack, const TrainRequest& request, const JobHooks& hooks) {
  // The rest is for averaging and writing, and for a trial that was lucky.
  constexpr double kTrainingShare = 0.85;
  constexpr double kMostMembers = 1000;
  const JobHooks quiet{{}, nullptr, hooks.transport};
  const TrainingJob job(pack, request, quiet);
  require_memory(job);
  const double seconds = std::ranges::max(hooks.transport->gather(member_seconds(job)));
  const double left = std::ranges::min(hooks.transport->gather(request.time_budget - request.clock.seconds()));
  const double each_rank = std::floor(kTrainingShare * left / seconds);
  const uint32_t members =
      static_cast<uint32_t>(std::clamp(each_rank * hooks.transport->ranks(), 2.0, kMostMembers)) / 2 * 2;
  hooks.say(Level::info, "⟦time-budget⟧ allows an ensemble of {}, at about {} a run", members, format_seconds(seconds));
  return members;
}

Json predict_needs(const TrainingJob& job, uint64_t output_bytes) {
  const bool fits = memory_needed(job) <= job_limits().memory_bytes;
  if (!fits) {
    job.hooks().say(Level::warning,
                    "the model does not fit in {} ({}), so there was no trial; run this inside a large enough job to "
                    "predict the time",
                    job_limits().memory_from, format_bytes(job_limits().memory_bytes));
  }
  const ModelSettings& model = job.request().model;
  const double seconds = fits ? member_seconds(job) * model.cost_of(model.members()) : 0;
  return {{"vocabulary", job.lexicon().words.size()},
          {"words_to_train", job.words_to_train()},
          {"memory_bytes", memory_needed(job)},
          {"output_bytes", output_bytes},
          {"checkpoint_bytes", checkpoint_folder_bytes(job)},
          {"threads", job.request().run.threads},
          {"predicted_seconds", fits ? Json(seconds) : Json()},
          {"slurm_mem", slurm_memory(memory_needed(job))},
          {"slurm_time", fits ? Json(slurm_time(seconds)) : Json()}};
}

std::string prediction_text(const Json& prediction) {
  const auto number = [&](const char* key) { return prediction[key].get<uint64_t>(); };
  std::string text = fmt::format(
      "vocabulary   {} words\nto train     {} words\nmemory       {}\noutput       {}\n"
      "checkpoint   {}, and twice that during a save\n",
      format_count(number("vocabulary")), format_count(number("words_to_train")), format_bytes(number("memory_bytes")),
      format_bytes(number("output_bytes")), format_bytes(number("checkpoint_bytes")));
  const Json& seconds = prediction["predicted_seconds"];
  if (seconds.is_number()) {
    text += fmt::format("time         {} with --threads {}, from a short trial here\n", format_seconds(seconds),
                        number("threads"));
  }
  return text + fmt::format("for sbatch   --cpus-per-task={} --mem={}{}\n", number("threads"),
                            slurm_memory(number("memory_bytes")),
                            seconds.is_number() ? " --time=" + slurm_time(seconds) : "");
}

}  // namespace shardvec
