#include "cli/originals/original_fasttext.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "job/train_files.hpp"
#include "job/training_run.hpp"

namespace shardvec {

OriginalFastText::OriginalFastText() {
  request.model.dim = 100;
  request.model.alpha = 0.05;
  request.model.ns_exponent = 0.5;
  request.model.start_range = 1;
  request.model.own_weight = 0;
  request.model.whole_above = UINT64_MAX;
  request.model.seed = 0;
  request.run.threads = std::min(12U, job_limits().cpus);
}

void OriginalFastText::declare_shared(Options& options) {
  options.bind(request,
               {"dim", "window", "epochs", "negative", "min-count", "alpha", "sample", "threads", "seed", "init"});
  for (const auto& [ours, theirs] :
       std::initializer_list<std::pair<const char*, const char*>>{{"window", "ws"},
                                                                  {"epochs", "epoch"},
                                                                  {"negative", "neg"},
                                                                  {"min-count", "minCount"},
                                                                  {"alpha", "lr"},
                                                                  {"threads", "thread"},
                                                                  {"init", "pretrainedVectors"}})
    options.at(ours).named(theirs);
  options.at("sample").short_name('t');
  options.at("thread").default_is("12, cut to the CPUs the job may use");
  options.at("lr").default_is("0.05");
}

void OriginalFastText::run(Architecture architecture, const JobHooks& hooks) {
  if (input.empty() || output.empty()) fail<UsageError>("training needs -input FILE and -output PREFIX");
  ModelSettings& model = request.model;
  model.architecture = architecture;
  model.subwords = maxn > 0 && bucket > 0;
  if (model.subwords) std::tie(model.minn, model.maxn, model.buckets) = std::tuple(std::max(minn, 1U), maxn, bucket);
  model.hierarchical_softmax = loss == Loss::tree;
  if (model.hierarchical_softmax) model.negative = 0;
  if (save_output && model.negative == 0) fail<UsageError>("-saveOutput needs negative sampling; drop -loss hs");
  request.wants_outputs = true;
  request.run.threads = std::min(request.run.threads, job_limits().most_cpus);
  request.validate(hooks.transport->ranks());

  OutputNames whole{.format = VectorFormat::fasttext, .has_companions = false};
  OutputNames words{.format = VectorFormat::text, .has_companions = false};
  OutputNames context{.format = VectorFormat::text, .has_companions = false};
  if (hooks.transport->is_leader()) {
    whole.vectors = output + ".bin";
    words.vectors = output + ".vec";
    if (save_output) context.vectors = output + ".output";
  }
  std::array<TrainOutputs, 3> outputs = {TrainOutputs(whole), TrainOutputs(words), TrainOutputs(context)};

  const Pack pack = training_pack({&input, 1}, whitespace_lines(request.run.threads), output, hooks);
  TrainingJob job(pack, request, hooks);
  for (const TrainOutputs& files : outputs) files.require_room(job.lexicon().words, model);
  Vectors vectors = run_training(job, Json::object());
  for (const size_t file : {0, 1}) outputs[file].write(vectors, request.run.threads);
  outputs[2].write({std::move(vectors.words), std::move(vectors.context)}, request.run.threads);
}

}  // namespace shardvec
