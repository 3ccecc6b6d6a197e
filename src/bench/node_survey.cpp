#include "bench/node_survey.hpp"

#include <algorithm>

#include "bench/benchmark.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "job/needs.hpp"
#include "job/report.hpp"
#include "kernels/instruction_set.hpp"

namespace shardvec {
namespace {

constexpr size_t kRounds = 3;

// In the current folder, so that the reader is timed on a disk that the user works on.
File generated_pack(unsigned threads) {
  const File file = File::temporary(".");
  write_zipf_pack(file, 30'000'000, 200'000, threads);
  return file.duplicate("a generated corpus");
}

struct Trial {
  // Its key in the JSON.
  std::string kind;
  ModelSettings model;
  RunSettings run;
  TrainingSpeed speed = {};
  double loss = 0;
};

// Each trainer from one thread up, and last the other choice of hot rows at the most threads.
std::vector<Trial> trials_for(const TrainingJob& job) {
  const RunSettings& run = job.request().run;
  const auto nodes = static_cast<unsigned>(job.topology().nodes().size());
  const unsigned replicas = std::max(2U, run.replicas.value_or(std::min(nodes, 8U)));
  std::vector<Trial> trials;
  Trial plain{"training", job.request().model, run};
  plain.run.replicas = 1;
  const auto add = [&](const char* kind) -> Trial& { return trials.emplace_back(Trial{kind, plain.model, plain.run}); };
  for (uint32_t doubled = 1; doubled < 2 * run.threads; doubled *= 2) {
    const uint32_t threads = plain.run.threads = std::min(doubled, run.threads);
    trials.push_back(plain);
    ModelSettings& repeatable = add("deterministic").model;
    repeatable.deterministic = true;
    repeatable.logical_workers = std::clamp(threads, plain.model.logical_workers, kMaxLogicalWorkers);
    if (threads < replicas || memory_needed(job, replicas) > job_limits().memory_bytes) continue;
    Trial& replicated = add("replicated");
    replicated.model.deterministic = false;
    replicated.run.replicas = replicas;
  }
  if (run.threads > 1) {
    const Task task(job.pack(), job.lexicon(), plain.model, job.layout().composition());
    add("other_hot_rows").run.hot_rows =
        choose_hot_tiers(task, job.layout().composition(), run)[kOutputSide].empty() ? 128 : 0;
  }
  return trials;
}

// Trainers take turns, so that a busy moment does not fall on one, and each gets its median.
// Returns the tokens that each loss is of.
uint64_t measure_trainers(const TrainingJob& job, std::vector<Trial>& trials, double seconds,
                          const ProgressCallback& progress) {
  const size_t turns = kRounds * trials.size();
  const auto tell = [&](size_t done) {
    if (progress) progress({"measuring", "trials", done, turns + trials.size()});
  };
  std::vector<std::vector<TrainingSpeed>> samples(trials.size());
  for (size_t turn = 0; turn < turns; ++turn) {
    tell(turn);
    ModelSettings endless = trials[turn % trials.size()].model;
    endless.epochs = kMaxEpochs;
    samples[turn % trials.size()].push_back(
        time_training(job, endless, trials[turn % trials.size()].run, 0.7 * seconds / static_cast<double>(turns)));
  }
  double seconds_for_token = 0;
  for (size_t trial = 0; trial < trials.size(); ++trial) {
    std::ranges::sort(samples[trial], {}, &TrainingSpeed::words_per_second);
    trials[trial].speed = samples[trial][kRounds / 2];
    seconds_for_token += 1 / trials[trial].speed.words_per_second;
  }
  const double blocks = std::ceil(0.3 * seconds / seconds_for_token / job.pack().tokens_in_block());
  const uint64_t positions = std::min(static_cast<uint64_t>(blocks), job.pack().blocks().size());
  for (size_t trial = 0; trial < trials.size(); ++trial) {
    tell(turns + trial);
    trials[trial].loss = loss_of_short_run(job, trials[trial].model, trials[trial].run, positions);
  }
  return static_cast<uint64_t>(static_cast<double>(positions) * job.pack().tokens_in_block());
}

// The next three each add their rows to the JSON, and a table to the text.
// Returns tokens a second, by mode and cache.
Json survey_readers(const File& file, double seconds, Survey& survey) {
  Json speeds;
  survey.text += "\nreader  cache  open ms  M tokens/s  block p50 ms  block p95 ms\n";
  for (const auto& [io, name] : {std::pair(IoMode::mmap, "mmap"), std::pair(IoMode::read, "read")}) {
    for (const auto& [cold, cache] : {std::pair(true, "cold"), std::pair(false, "warm")}) {
      const ReaderSpeed speed = measure_reader(file, io, cold, seconds);
      speeds[name][cache] = speed.tokens_per_second;
      survey.json["reader"].push_back({{"io", name},
                                       {"cache", cache},
                                       {"open_seconds", speed.open_seconds},
                                       {"tokens_per_second", speed.tokens_per_second},
                                       {"block_p50_seconds", speed.p50_seconds},
                                       {"block_p95_seconds", speed.p95_seconds}});
      survey.text +=
          fmt::format("{:<6}  {:<5}  {:7.2f}  {:10.1f}  {:12.3f}  {:12.3f}\n", name, cache, 1e3 * speed.open_seconds,
                      speed.tokens_per_second / 1e6, 1e3 * speed.p50_seconds, 1e3 * speed.p95_seconds);
    }
  }
  return speeds;
}

// Returns the peak GFLOP/s, by the number of threads.
std::map<unsigned, double> survey_packing(const File& text, const std::vector<Trial>& trials, Survey& survey) {
  std::map<unsigned, double> peaks;
  double one_thread = 0;
  survey.text += "\nthreads  packed M tokens/s  speed-up  FMA peak GFLOP/s\n";
  for (const Trial& trial : trials) {
    if (trial.kind != "training") continue;
    const unsigned threads = trial.run.threads;
    const double speed = time_packing(text, threads);
    if (threads == 1) one_thread = speed;
    peaks[threads] = quantile({peak_gflops(threads), peak_gflops(threads), peak_gflops(threads)}, 0.5);
    survey.json["packing"].push_back(
        {{"threads", threads}, {"tokens_per_second", speed}, {"speedup", speed / one_thread}});
    survey.text +=
        fmt::format("{:7}  {:17.1f}  {:8.2f}  {:16.0f}\n", threads, speed / 1e6, speed / one_thread, peaks[threads]);
  }
  return peaks;
}

void report_trainers(const std::vector<Trial>& trials, const std::map<unsigned, double>& peaks, Survey& survey) {
  survey.text +=
      "\nthreads  trainer                     hot rows  M words/s  speed-up  efficiency    loss  of FMA peak\n";
  for (const auto& [kind, model, run, speed, loss] : trials) {
    const unsigned replicas = run.replicas.value_or(1);
    const double speedup = speed.words_per_second / trials.front().speed.words_per_second;
    const double peak = peaks.at(run.threads);
    Json& row = kind == "other_hot_rows" ? survey.json[kind] : survey.json[kind].emplace_back();
    row = {{"threads", run.threads}, {"hot_rows", speed.hot_rows},
           {"replicas", replicas},   {"words_per_second", speed.words_per_second},
           {"speedup", speedup},     {"efficiency", speedup / run.threads},
           {"loss", loss},           {"gflops", speed.gflops},
           {"peak_gflops", peak},    {"share_of_peak", speed.gflops / peak}};
    if (model.deterministic) row["logical_workers"] = model.logical_workers;
    const std::string name = model.deterministic ? fmt::format("deterministic, {} workers", model.logical_workers)
                             : replicas > 1      ? fmt::format("{} replicas", replicas)
                                                 : "lock-free";
    survey.text += fmt::format("{:7}  {:<26}  {:8}  {:9.2f}  {:8.2f}  {:9.0f}%  {:6.3f}  {:10.0f}%\n", run.threads,
                               name, speed.hot_rows, speed.words_per_second / 1e6, speedup, 100 * speedup / run.threads,
                               loss, 100 * speed.gflops / peak);
  }
}

// A change is recommended only if it gains more than timings vary.
constexpr double kClearGain = 1.1;

std::string trainer_flags(const Json& found, bool is_deterministic) {
  std::string flags;
  double best = 0;
  const auto consider = [&](const Json& row, const std::string& flag) {
    if (row["words_per_second"] <= kClearGain * best) return;
    best = row["words_per_second"];
    flags = "--threads " + plain_text(row["threads"]);
    if (!flag.empty()) flags += fmt::format(" --{} {}", flag, plain_text(row[key_of(flag)]));
  };
  for (const Json& row : found["training"]) consider(row, "");
  if (found.contains("other_hot_rows")) consider(found["other_hot_rows"], "hot-rows");
  if (!found["replicated"].empty() && !is_deterministic) consider(found["replicated"].back(), "replicas");
  return flags;
}

}  // namespace

Survey survey_node(const std::string& corpus, const SurveySettings& settings, const Hooks& hooks) {
  const auto& [model, run] = std::tie(settings.request.model, settings.request.run);
  settings.request.validate(1);
  const File file = corpus.empty() ? generated_pack(run.threads) : File::open(corpus);
  const Pack pack(file.duplicate(file.name()));
  const JobHooks silent;
  const TrainingJob job(pack, settings.request, silent);
  require_memory(job);

  const Topology& topology = job.topology();
  Survey survey{
      {{"version", version()},
       {"hardware", hardware_report(topology, run.threads)},
       {"corpus", pack.name()},
       {"vocabulary", job.lexicon().words.size()},
       {"dim", model.dim}},
      fmt::format("shardvec {} on {}, {}: CPUs {}, cores {}, memory nodes {}\n{}: {} words x {} dimensions\n",
                  version(), topology.model, current_instruction_set(), topology.cpus.size(), topology.core_count(),
                  topology.nodes().size(), pack.name(), format_count(job.lexicon().words.size()), model.dim)};
  for (const char* key : {"reader", "training", "deterministic", "replicated", "packing"})
    survey.json[key] = Json::array();

  std::vector<Trial> trials = trials_for(job);
  const Json readers = survey_readers(file, settings.duration / 80, survey);
  const uint64_t loss_tokens = measure_trainers(job, trials, 0.8 * settings.duration, hooks.progress);
  const File text = sample_text(pack, static_cast<uint64_t>(std::min(5e5 * settings.duration, 1e8)));
  report_trainers(trials, survey_packing(text, trials, survey), survey);

  const auto lead = [&](const char* io, const char* cache) {
    return readers[io][cache].get<double>() / trials.front().speed.words_per_second;
  };
  std::string flags = trainer_flags(survey.json, model.deterministic);
  if (lead("mmap", "cold") < 10 && lead("read", "cold") > kClearGain * lead("mmap", "cold")) flags += " --io read";
  survey.json.update(
      {{"loss_tokens", loss_tokens}, {"reader_to_worker", lead("mmap", "warm")}, {"recommended_flags", flags}});
  survey.text += fmt::format(
      "\nEach loss is of a new model trained on the same {} tokens.\nEach thread reads for itself, at "
      "{:.0f} times the speed it trains, and {:.0f} times from disk.\n{}\nRecommended: {}\n",
      format_count(loss_tokens), lead("mmap", "warm"), lead("mmap", "cold"),
      lead("mmap", "cold") >= 5 ? "The threads are fed."
                                : "The disk may hold them back: copy the pack to local scratch.",
      flags);
  return survey;
}

}  // namespace shardvec
