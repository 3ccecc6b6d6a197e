#include "job/report.hpp"

#include "core/bytes.hpp"
#include "core/json.hpp"
#include "core/version.hpp"
#include "kernels/instruction_set.hpp"
#include "machine/limits.hpp"

namespace shardvec {

Json hardware_report(const Topology& topology, unsigned threads) {
  return {{"cpu", topology.model},
          {"cpus", topology.cpus.size()},
          {"cores", topology.core_count()},
          {"numa_nodes", topology.nodes().size()},
          {"memory_bytes", job_limits().memory_bytes},
          {"threads", threads},
          {"instruction_set", current_instruction_set()}};
}

Json planned_report(const TrainingJob& job, ModelSettings model, Json settings) {
  Options settled;
  settled.bind(model);
  settings.update(settled.values());
  settings["alpha"] = model.start_rate();
  settings["min_alpha"] = model.lowest_rate();
  const PackTotals& totals = job.pack().totals();
  Json report = {{"version", version()},
                 {"vocabulary", job.lexicon().words.size()},
                 {"settings", std::move(settings)},
                 {"corpus",
                  {{"file", job.pack().name()},
                   {"checksum", checksum_text(totals.checksum)},
                   {"tokens", totals.tokens},
                   {"sentences", totals.sentences},
                   {"documents", totals.documents},
                   {"vocabulary", totals.words},
                   {"recipe", recipe_json(job.pack())}}}};
  if (const uint32_t draws = negative_draws(model, job.lexicon()); draws < model.negative)
    report["negative_draws"] = draws;
  if (model.resamples > 0) report["resampled"] = Stretches(job.pack()).in_words();
  if (!job.request().by_size.empty()) report["by_size"] = job.request().by_size;
  if (job.start()) report["inputs"].push_back(job.start()->as_input());
  return report;
}

Json training_report(const TrainingJob& job, const TrainResult& result, Json settings) {
  const TrainRequest& request = job.request();
  const RunRecord& record = result.record;
  const Tally total = record.state.total();
  settings["hot_rows"] = result.hot_rows;
  settings["replicas"] = job.run().replicas.value_or(1);
  settings["instruction_set"] = current_instruction_set();

  Json losses = Json::array();
  for (const Tally& epoch : record.state.epochs) {
    if (epoch.predictions > 0) losses.push_back(epoch.mean_loss());
  }
  Json report = planned_report(job, request.model, std::move(settings));
  report.update({{"words_per_second", static_cast<double>(total.tokens) / record.seconds},
                 {"train_seconds", record.seconds},
                 {"tokens_read", total.tokens},
                 {"epochs_trained", request.model.resamples > 0
                                        ? request.model.epochs
                                        : static_cast<double>(total.tokens) /
                                              static_cast<double>(job.lexicon().tokens * request.model.ensemble)},
                 {"predictions", total.predictions},
                 {"loss", losses},
                 {"gflops", total.operations(request.model.dim) / record.seconds / 1e9},
                 {"vocabulary", result.vectors.words.size()},
                 {"resumes", record.resumes},
                 {"ranks", job.hooks().transport->ranks()},
                 {"peak_memory_bytes", peak_resident_bytes()},
                 {"model_bytes", model_bytes(request.model, job.layout().composition())},
                 {"hardware", hardware_report(job.topology(), request.run.threads)}});
  if (request.model.subwords) report["ngrams"] = job.layout().ngram_rows().size();
  report["hardware"]["pinned"] = result.pinned;
  report["hardware"]["huge_page_bytes"] = result.huge_page_bytes;
  if (result.bytes_exchanged > 0 && result.tokens_since_resume > 0) {
    report["bytes_exchanged_per_token"] =
        static_cast<double>(result.bytes_exchanged) / static_cast<double>(result.tokens_since_resume);
  }
  if (request.model.deterministic) {
    report["result_depends_on"] = {{"version", version()},
                                   {"instruction_set", current_instruction_set()},
                                   {"kernel", request.run.kernel == KernelChoice::tuned ? "tuned" : "reference"},
                                   {"logical_workers", request.model.logical_workers}};
  }
  return report;
}

Json recipe_json(const Pack& pack) {
  const Json recipe = parse_json(pack.recipe());
  if (!recipe.is_object()) fail_damaged(pack.name(), "its recipe is not a JSON object");
  return recipe;
}

}  // namespace shardvec
