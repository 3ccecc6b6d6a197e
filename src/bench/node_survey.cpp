#include "bench/node_survey.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "corpus/pack_writer.hpp"
#include "corpus_tools/pack_text.hpp"
#include "job/corpus/pack_contents.hpp"
#include "job/needs.hpp"
#include "job/report.hpp"
#include "job/trial.hpp"
#include "kernels/instruction_set.hpp"

namespace shardvec {
namespace {

constexpr size_t kRounds = 3;

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * static_cast<double>(values.size() - 1))];
}

// With nothing but multiply-adds to do.
double peak_gflops(unsigned threads) {
  constexpr uint64_t kRoundsEach = 30'000'000;
  const Stopwatch stopwatch;
  double operations = 0;
#pragma omp parallel num_threads(threads) reduction(+ : operations)
  operations += run_multiply_adds(kRoundsEach);
  return operations / stopwatch.seconds() / 1e9;
}

// Sentences of 20 words drawn by Zipf's law, which keep to one of 16 topics. It is in the current folder, so that the
// reader is timed on a disk that the user works on.
File generated_pack(unsigned threads) {
  constexpr double kTokens = 30e6;
  constexpr uint32_t kWords = 200'000;
  constexpr size_t kSentenceWords = 20;
  double harmonic = 0;
  for (uint32_t rank = 1; rank <= kWords; ++rank) harmonic += 1.0 / rank;
  const File file = File::temporary(".");
  PackWriter writer(file, R"({"tokenizer":"whitespace"})", threads);
  std::vector<Symbol> symbols;
  for (uint32_t id = 0; id < kWords; ++id) {
    const auto count = std::max<uint64_t>(1, static_cast<uint64_t>(kTokens / harmonic / (id + 1)));
    writer.add_word(fmt::format("w{:010}", id), count);
    symbols.insert(symbols.end(), count, kFirstWord + id);
  }
  Random(1).shuffle(std::span(symbols));
  parallel_ranges(symbols.size(), 100 * kSentenceWords, threads, [&](size_t begin, size_t end) {
    std::ranges::stable_sort(std::span(symbols).subspan(begin, end - begin), {}, [](Symbol word) { return word % 16; });
  });
  for (size_t at = 0; at < symbols.size(); at += kSentenceWords) {
    writer.append(std::span(symbols).subspan(at, std::min(kSentenceWords, symbols.size() - at)));
    writer.append({&kEndOfDocument, 1});
  }
  writer.finish();
  return file.duplicate("a generated corpus");
}

// One thread reads blocks in shuffled order and with read-ahead, as a worker does. If `cold`, the file is first
// dropped from this node's page cache; a file server's own cache may still hold it.
Json measure_reader(const File& file, IoMode io, bool cold, double seconds) {
  if (cold) MappedFile(file.duplicate(file.name())).evict();
  const Stopwatch opening;
  const Pack pack(file.duplicate(file.name()));
  const double open_seconds = opening.seconds();
  const ModelSettings settings = {.epochs = kMaxEpochs};
  const Schedule schedule(settings, pack.blocks().size());
  // A second pass would not be cold.
  const uint64_t positions = cold ? pack.blocks().size() : schedule.positions();
  BlockReader reader(pack, io);
  std::vector<double> latencies;
  uint64_t tokens = 0;
  const Stopwatch reading;
  for (uint64_t position = 0; position < positions && (position == 0 || reading.seconds() < seconds); ++position) {
    const Stopwatch one_block;
    const uint64_t block = schedule.block_at(position);
    reader.read_ahead(schedule.block_at(position + kReadAheadTurns));
    reader.read(block);
    latencies.push_back(one_block.seconds());
    tokens += pack.blocks()[block].tokens;
  }
  return {{"io", io == IoMode::mmap ? "mmap" : "read"},
          {"cache", cold ? "cold" : "warm"},
          {"open_seconds", open_seconds},
          {"tokens_per_second", static_cast<double>(tokens) / reading.seconds()},
          {"block_p50_seconds", quantile(latencies, 0.5)},
          {"block_p95_seconds", quantile(latencies, 0.95)}};
}

// The first sentences of a pack as a temporary text file, in the current folder.
File sample_text(const Pack& pack, uint64_t tokens) {
  File file = File::temporary(".");
  const auto blocks = static_cast<size_t>(static_cast<double>(tokens) / pack.tokens_in_block()) + 1;
  unpack(
      pack, false, [&](std::string_view text) { file.write(text); }, blocks);
  return file;
}

// Tokens a second.
double time_packing(const File& text, unsigned threads) {
  const PackSettings settings = {.read = {.format = InputFormat::lines},
                                 .tokenizer = {.kind = TokenizerKind::whitespace},
                                 .threads = threads,
                                 .temp_dir = "."};
  const Stopwatch stopwatch;
  const std::array inputs = {fmt::format("/proc/self/fd/{}", text.descriptor())};
  return static_cast<double>(pack_text(inputs, File::temporary("."), settings, {}).tokens) / stopwatch.seconds();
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
void survey_readers(const File& file, double seconds, Survey& survey) {
  survey.text += "\nreader  cache  open ms  M tokens/s  block p50 ms  block p95 ms\n";
  for (const IoMode io : {IoMode::mmap, IoMode::read}) {
    for (const bool cold : {true, false}) {
      const Json& row = survey.json["reader"].emplace_back(measure_reader(file, io, cold, seconds));
      const auto number = [&](const char* key) { return row[key].get<double>(); };
      survey.text +=
          fmt::format("{:<6}  {:<5}  {:7.2f}  {:10.1f}  {:12.3f}  {:12.3f}\n", plain_text(row["io"]),
                      plain_text(row["cache"]), 1e3 * number("open_seconds"), number("tokens_per_second") / 1e6,
                      1e3 * number("block_p50_seconds"), 1e3 * number("block_p95_seconds"));
    }
  }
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
  survey_readers(file, settings.duration / 80, survey);
  const uint64_t loss_tokens = measure_trainers(job, trials, 0.8 * settings.duration, hooks.progress);
  const File text = sample_text(pack, static_cast<uint64_t>(std::min(5e5 * settings.duration, 1e8)));
  report_trainers(trials, survey_packing(text, trials, survey), survey);

  // How many times faster a thread reads than it trains, in the order of survey_readers.
  enum Reader : size_t { kCold, kWarm, kColdRead };
  const auto lead = [&](Reader reader) {
    return survey.json["reader"][size_t{reader}]["tokens_per_second"].get<double>() /
           trials.front().speed.words_per_second;
  };
  std::string flags = trainer_flags(survey.json, model.deterministic);
  if (lead(kCold) < 10 && lead(kColdRead) > kClearGain * lead(kCold)) flags += " --io read";
  survey.json.update({{"loss_tokens", loss_tokens}, {"reader_to_worker", lead(kWarm)}, {"recommended_flags", flags}});
  survey.text += fmt::format(
      "\nEach loss is of a new model trained on the same {} tokens.\nEach thread reads for itself, at "
      "{:.0f} times the speed it trains, and {:.0f} times from disk.\n{}\nRecommended: {}\n",
      format_count(loss_tokens), lead(kWarm), lead(kCold),
      lead(kCold) >= 5 ? "The threads are fed." : "The disk may hold them back: copy the pack to local scratch.",
      flags);
  return survey;
}

}  // namespace shardvec
