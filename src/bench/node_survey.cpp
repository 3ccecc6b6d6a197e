#include "bench/node_survey.hpp"

#include <algorithm>

#include "bench/survey_findings.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "job/needs.hpp"
#include "job/report.hpp"
#include "kernels/instruction_set.hpp"
#include "train/hot_row_choice.hpp"

namespace shardvec {
namespace {

constexpr size_t kRounds = 3;

// In the current folder, so that the reader is timed on a disk that the user works on.
File generated_pack(unsigned threads) {
  const File file = File::temporary(".");
  write_zipf_pack(file, 30'000'000, 200'000, threads);
  return file.duplicate("a generated corpus");
}

ThreadsFinding trainers_on(const TrainingJob& job, unsigned threads) {
  TrainerFinding plain{job.request().model, job.request().run};
  plain.run.threads = threads;
  plain.run.replicas = 1;
  ThreadsFinding row{threads, plain, plain};
  row.deterministic.model.deterministic = true;
  row.deterministic.model.logical_workers = std::clamp(threads, plain.model.logical_workers, kMaxLogicalWorkers);
  const auto nodes = static_cast<unsigned>(job.topology().nodes().size());
  const unsigned replicas = std::max(2U, job.request().run.replicas.value_or(std::min(nodes, 8U)));
  if (threads >= replicas && memory_needed(job, replicas) <= job_limits().memory_bytes) {
    row.replicated = plain;
    row.replicated->model.deterministic = false;
    row.replicated->run.replicas = replicas;
  }
  return row;
}

Findings trials_for(const TrainingJob& job) {
  Findings findings;
  const RunSettings& run = job.request().run;
  for (uint32_t threads = 1; findings.scaling.empty() || findings.scaling.back().threads < run.threads; threads *= 2)
    findings.scaling.push_back(trainers_on(job, std::min(threads, run.threads)));
  if (run.threads > 1) {
    const Task task(job.pack(), job.lexicon(), job.request().model, job.layout().composition());
    findings.alternative = findings.scaling.back().plain;
    findings.alternative->run.hot_rows =
        choose_hot_tiers(task, job.layout().composition(), run)[kOutputSide].empty() ? 128 : 0;
  }
  return findings;
}

// Trainers take turns, so that a busy moment does not fall on one, and each gets its median.
void measure_trainers(const TrainingJob& job, Findings& findings, double seconds, const ProgressCallback& progress) {
  std::vector<TrainerFinding*> trials;
  for (ThreadsFinding& row : findings.scaling) {
    trials.insert(trials.end(), {&row.plain, &row.deterministic});
    if (row.replicated) trials.push_back(&*row.replicated);
  }
  if (findings.alternative) trials.push_back(&*findings.alternative);
  const size_t turns = kRounds * trials.size();
  const auto tell = [&](size_t done) {
    if (progress) progress({"measuring", "trials", done, turns + trials.size()});
  };
  std::vector<std::vector<TrainingSpeed>> samples(trials.size());
  for (size_t turn = 0; turn < turns; ++turn) {
    tell(turn);
    ModelSettings endless = trials[turn % trials.size()]->model;
    endless.epochs = kMaxEpochs;
    samples[turn % trials.size()].push_back(
        time_training(job, endless, trials[turn % trials.size()]->run, 0.7 * seconds / static_cast<double>(turns)));
  }
  double seconds_for_token = 0;
  for (size_t trial = 0; trial < trials.size(); ++trial) {
    std::ranges::sort(samples[trial], {}, &TrainingSpeed::words_per_second);
    trials[trial]->speed = samples[trial][kRounds / 2];
    seconds_for_token += 1 / trials[trial]->speed.words_per_second;
  }
  const double blocks = std::ceil(0.3 * seconds / seconds_for_token / job.pack().tokens_in_block());
  const uint64_t positions = std::min(static_cast<uint64_t>(blocks), job.pack().blocks().size());
  findings.loss_tokens = static_cast<uint64_t>(static_cast<double>(positions) * job.pack().tokens_in_block());
  for (size_t trial = 0; trial < trials.size(); ++trial) {
    tell(turns + trial);
    trials[trial]->loss = loss_of_short_run(job, trials[trial]->model, trials[trial]->run, positions);
  }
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

  Findings findings = trials_for(job);
  for (const IoMode io : {IoMode::mmap, IoMode::read}) {
    for (const bool cold : {true, false})
      findings.readers.push_back(measure_reader(file, io, cold, settings.duration / 80));
  }
  measure_trainers(job, findings, 0.8 * settings.duration, hooks.progress);
  const File text = sample_text(pack, static_cast<uint64_t>(std::min(5e5 * settings.duration, 1e8)));
  for (ThreadsFinding& row : findings.scaling) {
    row.packed_tokens_per_second = time_packing(text, row.threads);
    row.peak_gflops = quantile({peak_gflops(row.threads), peak_gflops(row.threads), peak_gflops(row.threads)}, 0.5);
  }

  const Topology& topology = job.topology();
  Json json = {{"version", version()},
               {"hardware", hardware_report(topology, run.threads)},
               {"corpus", pack.name()},
               {"vocabulary", job.lexicon().words.size()},
               {"dim", model.dim}};
  json.update(findings_json(findings));
  return {json,
          fmt::format("shardvec {} on {}, {}: CPUs {}, cores {}, memory nodes {}\n{}: {} words x {} dimensions\n{}",
                      version(), topology.model, current_instruction_set(), topology.cpus.size(), topology.core_count(),
                      topology.nodes().size(), pack.name(), format_count(job.lexicon().words.size()), model.dim,
                      findings_text(findings))};
}

}  // namespace shardvec
