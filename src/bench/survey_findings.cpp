#include "bench/survey_findings.hpp"

#include <algorithm>

#include "core/json.hpp"
#include "core/text.hpp"

namespace shardvec {
namespace {

std::string_view io_name(IoMode io) { return io == IoMode::mmap ? "mmap" : "read"; }

double read_speed(const Findings& findings, IoMode io, bool cold) {
  return std::ranges::find_if(findings.readers,
                              [&](const ReaderSpeed& speed) { return speed.io == io && speed.cold == cold; })
      ->tokens_per_second;
}

double one_thread(const Findings& findings) { return findings.scaling.front().plain.speed.words_per_second; }

double reader_lead(const Findings& findings, bool cold) {
  return read_speed(findings, IoMode::mmap, cold) / one_thread(findings);
}

// A change is recommended only if it gains more than timings vary.
std::string recommended_flags(const Findings& findings) {
  constexpr double kClearGain = 1.1;
  std::string flags;
  double best = 0;
  const auto consider = [&](const TrainerFinding& found, std::string_view more) {
    if (found.speed.words_per_second <= kClearGain * best) return;
    best = found.speed.words_per_second;
    flags = fmt::format("--threads {}{}", found.run.threads, more);
  };
  for (const ThreadsFinding& row : findings.scaling) consider(row.plain, "");
  if (const auto& other = findings.alternative) consider(*other, fmt::format(" --hot-rows {}", other->speed.hot_rows));
  if (const auto& other = findings.scaling.back().replicated;
      other && !findings.scaling.back().plain.model.deterministic)
    consider(*other, fmt::format(" --replicas {}", other->run.replicas.value_or(1)));
  if (reader_lead(findings, true) < 10 &&
      read_speed(findings, IoMode::read, true) > kClearGain * read_speed(findings, IoMode::mmap, true)) {
    flags += " --io read";
  }
  return flags;
}

Json trainer_json(const Findings& findings, const TrainerFinding& found, double peak_gflops) {
  const double speedup = found.speed.words_per_second / one_thread(findings);
  Json json = {{"threads", found.run.threads},
               {"hot_rows", found.speed.hot_rows},
               {"replicas", found.run.replicas.value_or(1)},
               {"words_per_second", found.speed.words_per_second},
               {"speedup", speedup},
               {"efficiency", speedup / found.run.threads},
               {"loss", found.loss},
               {"gflops", found.speed.gflops},
               {"peak_gflops", peak_gflops},
               {"share_of_peak", found.speed.gflops / peak_gflops}};
  if (found.model.deterministic) json["logical_workers"] = found.model.logical_workers;
  return json;
}

std::string trainer_line(const Findings& findings, const TrainerFinding& found, double peak_gflops) {
  const unsigned replicas = found.run.replicas.value_or(1);
  const std::string name = found.model.deterministic
                               ? fmt::format("deterministic, {} workers", found.model.logical_workers)
                           : replicas > 1 ? fmt::format("{} replicas", replicas)
                                          : "lock-free";
  const double speedup = found.speed.words_per_second / one_thread(findings);
  return fmt::format("{:7}  {:<26}  {:8}  {:9.2f}  {:8.2f}  {:9.0f}%  {:6.3f}  {:10.0f}%\n", found.run.threads, name,
                     found.speed.hot_rows, found.speed.words_per_second / 1e6, speedup,
                     100 * speedup / found.run.threads, found.loss, 100 * found.speed.gflops / peak_gflops);
}

double packing_speedup(const Findings& findings, const ThreadsFinding& row) {
  return row.packed_tokens_per_second / findings.scaling.front().packed_tokens_per_second;
}

}  // namespace

Json findings_json(const Findings& findings) {
  Json json = {{"reader", Json::array()},
               {"training", Json::array()},
               {"deterministic", Json::array()},
               {"replicated", Json::array()},
               {"packing", Json::array()}};
  for (const ReaderSpeed& speed : findings.readers) {
    json["reader"].push_back({{"io", io_name(speed.io)},
                              {"cache", speed.cold ? "cold" : "warm"},
                              {"open_seconds", speed.open_seconds},
                              {"tokens_per_second", speed.tokens_per_second},
                              {"block_p50_seconds", speed.p50_seconds},
                              {"block_p95_seconds", speed.p95_seconds}});
  }
  for (const ThreadsFinding& row : findings.scaling) {
    json["training"].push_back(trainer_json(findings, row.plain, row.peak_gflops));
    json["deterministic"].push_back(trainer_json(findings, row.deterministic, row.peak_gflops));
    if (row.replicated) json["replicated"].push_back(trainer_json(findings, *row.replicated, row.peak_gflops));
    json["packing"].push_back({{"threads", row.threads},
                               {"tokens_per_second", row.packed_tokens_per_second},
                               {"speedup", packing_speedup(findings, row)}});
  }
  if (findings.alternative)
    json["other_hot_rows"] = trainer_json(findings, *findings.alternative, findings.scaling.back().peak_gflops);
  json["loss_tokens"] = findings.loss_tokens;
  json["reader_to_worker"] = reader_lead(findings, false);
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
  text += "\nthreads  packed M tokens/s  speed-up  FMA peak GFLOP/s\n";
  for (const ThreadsFinding& row : findings.scaling) {
    text += fmt::format("{:7}  {:17.1f}  {:8.2f}  {:16.0f}\n", row.threads, row.packed_tokens_per_second / 1e6,
                        packing_speedup(findings, row), row.peak_gflops);
  }
  text += "\nthreads  trainer                     hot rows  M words/s  speed-up  efficiency    loss  of FMA peak\n";
  for (const ThreadsFinding& row : findings.scaling) {
    text += trainer_line(findings, row.plain, row.peak_gflops);
    text += trainer_line(findings, row.deterministic, row.peak_gflops);
    if (row.replicated) text += trainer_line(findings, *row.replicated, row.peak_gflops);
  }
  if (findings.alternative) text += trainer_line(findings, *findings.alternative, findings.scaling.back().peak_gflops);
  return text + fmt::format(
                    "\nEach loss is of a new model trained on the same {} tokens.\nEach thread reads for itself, at "
                    "{:.0f} times the speed it trains, and {:.0f} times from disk.\n{}\nRecommended: {}\n",
                    format_count(findings.loss_tokens), reader_lead(findings, false), reader_lead(findings, true),
                    reader_lead(findings, true) >= 5 ? "The threads are fed."
                                                     : "The disk may hold them back: copy the pack to local scratch.",
                    recommended_flags(findings));
}

}  // namespace shardvec
