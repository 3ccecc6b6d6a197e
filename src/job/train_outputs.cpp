#include "job/train_outputs.hpp"

#include "analysis/classes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "job/report.hpp"

namespace shardvec {

std::vector<Path> OutputNames::paths() const {
  std::vector<Path> all = vector_file_paths(vectors, *format);
  if (!context.empty())
    std::ranges::copy(vector_file_paths(context, vector_format_for(context)), std::back_inserter(all));
  for (const std::string& name : {counts, classes, report}) {
    if (!name.empty()) all.emplace_back(name);
  }
  return all;
}

uint64_t OutputNames::vector_bytes(const TrainingJob& job) const {
  const Vocabulary& words = job.lexicon().words;
  const auto bytes_as = [&](VectorFormat kind) {
    return estimate_vector_bytes(kind, words.size(), job.request().model.dim, words.letter_bytes());
  };
  return bytes_as(*format) + (context.empty() ? 0 : bytes_as(vector_format_for(context)));
}

TrainOutputs::TrainOutputs(const OutputNames& names) : names_(names), vectors_(names.vectors, *names.format) {
  if (!names.context.empty()) context_.emplace(names.context, vector_format_for(names.context));
  if (!names.counts.empty()) counts_.emplace(names.counts);
  if (!names.classes.empty()) classes_.emplace(names.classes);
  if (!names.report.empty()) report_.emplace(names.report);
}

void TrainOutputs::require_room(const TrainingJob& job) const {
  const Vocabulary& words = job.lexicon().words;
  const auto check = [&](const VectorWriter& writer) {
    writer.require_room(
        estimate_vector_bytes(writer.format(), words.size(), job.request().model.dim, words.letter_bytes()));
  };
  check(vectors_);
  if (context_) check(*context_);
  if (classes_ && names_.class_count > words.size()) {
    fail<UsageError>("--classes is {}, but there are only {} words; lower it", names_.class_count, words.size());
  }
}

void TrainOutputs::write(const TrainingJob& job, TrainResult& result, const Json& settings, unsigned ranks) {
  const Vocabulary& words = job.lexicon().words;
  const TrainRequest& request = job.request();
  const unsigned threads = request.run.threads;
  vectors_.write(words, result.vectors, threads);
  if (counts_) write_counts(*counts_, words);
  if (classes_) write_classes(*classes_, words, kmeans_classes(result.vectors, names_.class_count, threads));
  result.vectors = {};
  if (context_)
    context_->write(words, std::move(result.outputs).into_matrix(request.model.outputs_per_word()), threads);
  if (report_) {
    report_->write(json_text(training_report(job, result, settings, ranks)));
    report_->commit();
  }
}

}  // namespace shardvec
