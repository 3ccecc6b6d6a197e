#include "job/node_survey.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "job/benchmark.hpp"
#include "job/needs.hpp"
#include "job/report.hpp"
#include "kernels/instruction_set.hpp"

namespace shardvec {
namespace {

struct Findings {
  std::vector<ReaderSpeed> readers;
  std::vector<TrainingSpeed> scaling;
  // At the most threads, with the other choice of hot rows.
  std::optional<TrainingSpeed> alternative;

  const ReaderSpeed& reader(IoMode io, bool cold) const {
    return *std::ranges::find_if(readers,
                                 [&](const ReaderSpeed& speed) { return speed.io == io && speed.cold == cold; });
  }
  double speedup(const TrainingSpeed& speed) const { return speed.words_per_second / scaling.front().words_per_second; }
  double reader_lead(bool cold) const {
    return reader(IoMode::mmap, cold).tokens_per_second / scaling.front().words_per_second;
  }
};

std::string_view io_name(IoMode io) { return io == IoMode::mmap ? "mmap" : "read"; }

// A change is recommended only if it gains more than timings vary.
std::string recommended_flags(const Findings& findings) {
  constexpr double kClearGain = 1.1;
  TrainingSpeed best = findings.scaling.front();
  for (const TrainingSpeed& speed : findings.scaling) {
    if (speed.words_per_second > kClearGain * best.words_per_second) best = speed;
  }
  const bool other_rows =
      findings.alternative && findings.alternative->words_per_second > kClearGain * best.words_per_second;
  if (other_rows) best = *findings.alternative;
  std::string flags = fmt::format("--threads {}", best.threads);
  if (other_rows) flags += fmt::format(" --hot-rows {}", best.hot_rows);
  const double mapped = findings.reader(IoMode::mmap, true).tokens_per_second;
  if (findings.reader_lead(true) < 10 && findings.reader(IoMode::read, true).tokens_per_second > kClearGain * mapped)
    flags += " --io read";
  return flags;
}

Json training_json(const Findings& findings, const TrainingSpeed& speed) {
  return {{"threads", speed.threads},
          {"hot_rows", speed.hot_rows},
          {"words_per_second", speed.words_per_second},
          {"speedup", findings.speedup(speed)},
          {"efficiency", findings.speedup(speed) / speed.threads},
          {"gflops", speed.gflops},
          {"peak_gflops", speed.peak_gflops},
          {"share_of_peak", speed.gflops / speed.peak_gflops}};
}

Json findings_json(const Findings& findings) {
  Json json = {{"reader", Json::array()}, {"training", Json::array()}};
  for (const ReaderSpeed& speed : findings.readers) {
    json["reader"].push_back({{"io", io_name(speed.io)},
                              {"cache", speed.cold ? "cold" : "warm"},
                              {"open_seconds", speed.open_seconds},
                              {"tokens_per_second", speed.tokens_per_second},
                              {"block_p50_seconds", speed.p50_seconds},
                              {"block_p95_seconds", speed.p95_seconds}});
  }
  for (const TrainingSpeed& speed : findings.scaling) json["training"].push_back(training_json(findings, speed));
  if (findings.alternative) json["other_hot_rows"] = training_json(findings, *findings.alternative);
  json["reader_to_worker"] = findings.reader_lead(false);
  json["recommended_flags"] = recommended_flags(findings);
  return json;
}

std::string findings_text(const Findings& findings) {
  std::string text = "\nreader  cache  open ms  M tokens/s  block p50 ms  block p95 ms\n";
  for (const ReaderSpeed& speed : findings.readers) {
    text += fmt::format("{:<6}  {:<5}  {:7.2f}  {:10.1f}  {:12.3f}  {:12.3f}\n", io_name(speed.io),
                        speed.cold ? "cold" : "warm", 1e3 * speed.open_seconds, speed.tokens_per_second / 1e6,
                        1e3 * speed.p50_seconds, 1e3 * speed.p95_seconds);
  }
  text += "\nthreads  hot rows  M words/s  speed-up  efficiency  GFLOP/s  FMA peak  of peak\n";
  std::vector<TrainingSpeed> rows = findings.scaling;
  if (findings.alternative) rows.push_back(*findings.alternative);
  for (const TrainingSpeed& speed : rows) {
    text += fmt::format("{:7}  {:8}  {:9.2f}  {:8.2f}  {:9.0f}%  {:7.0f}  {:8.0f}  {:6.0f}%\n", speed.threads,
                        speed.hot_rows, speed.words_per_second / 1e6, findings.speedup(speed),
                        100 * findings.speedup(speed) / speed.threads, speed.gflops, speed.peak_gflops,
                        100 * speed.gflops / speed.peak_gflops);
  }
  text += fmt::format(
      "\nEach thread reads for itself, at {:.0f} times the speed it trains, and {:.0f} times from "
      "disk.\n{}\nRecommended: {}\n",
      findings.reader_lead(false), findings.reader_lead(true),
      findings.reader_lead(true) >= 5 ? "The threads are fed."
                                      : "The disk may hold them back: copy the pack to local scratch.",
      recommended_flags(findings));
  return text;
}

// In the current folder, so that the reader is timed on a disk that the user works on.
File generated_pack(unsigned threads) {
  const File file = File::temporary(".");
  write_zipf_pack(file, 30'000'000, 200'000, threads);
  return file.duplicate("a generated corpus");
}

std::vector<RunSettings> runs_to_measure(const Pack& pack, const RunSettings& run) {
  std::vector<RunSettings> runs;
  for (uint32_t threads = 1; runs.empty() || runs.back().threads < run.threads; threads *= 2) {
    runs.emplace_back(run).threads = std::min(threads, run.threads);
  }
  if (run.threads > 1) runs.emplace_back(run).hot_rows = hot_row_policy(run, pack).rows == 0 ? kFewestHotRows : 0;
  return runs;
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

  Findings findings;
  for (const IoMode io : {IoMode::mmap, IoMode::read}) {
    for (const bool cold : {true, false})
      findings.readers.push_back(measure_reader(file, io, cold, settings.duration / 40));
  }
  findings.scaling = TrainingBenchmark(pack, job.lexicon(), model, job.topology(), run.threads)
                         .measure(runs_to_measure(pack, run), 0.8 * settings.duration, hooks.progress);
  if (run.threads > 1) {
    findings.alternative = findings.scaling.back();
    findings.scaling.pop_back();
  }

  const Topology& topology = job.topology();
  Json json = {{"hardware", hardware_report(topology, run.threads)},
               {"corpus", pack.name()},
               {"vocabulary", job.lexicon().words.size()},
               {"dim", model.dim}};
  json.update(findings_json(findings));
  return {json,
          fmt::format("{}, {}: CPUs {}, cores {}, memory nodes {}\n{}: {} words x {} dimensions\n{}", topology.model,
                      current_instruction_set(), topology.cpus.size(), topology.core_count(), topology.nodes().size(),
                      pack.name(), format_count(job.lexicon().words.size()), model.dim, findings_text(findings))};
}

}  // namespace shardvec
