#include "cli/train_outputs.hpp"

#include "cli/console.hpp"
#include "cli/program.hpp"
#include "shardvec/core/error.hpp"
#include "shardvec/core/json.hpp"
#include "shardvec/job/report.hpp"
#include "shardvec/vectors/classes.hpp"

namespace shardvec::cli {

void OutputNames::declare(Options& options) {
  options.add("output", vectors, "FILE", "Where the vectors go: .bin is word2vec binary, .vec or .txt word2vec text")
      .short_name('o')
      .required();
  options.choice("format", format, vector_format_names(), "The vectors' format").default_is("by the ending");
  options.add("report", report, "FILE", "Write the settings, speed, loss and hardware as JSON");
  options.add("save-counts", counts, "FILE", "Write `word count` lines");
  options.add("save-context", context, "FILE", "Write the context (output) vectors too, in the format of that ending");
  options.add("save-classes", classes, "FILE", "Write `word class` lines, by k-means");
  options.add("classes", class_count, "K", "How many classes --save-classes makes").range(1);
}

void OutputNames::settle_format(const Options& options) {
  if (!options.given("format")) format = vector_format_for(vectors);
  if (options.given("classes") && classes.empty())
    fail<UsageError>("--classes needs --save-classes FILE, to say where they go");
}

std::vector<Path> OutputNames::paths() const {
  std::vector<Path> all = vector_file_paths(vectors, format);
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
  return bytes_as(format) + (context.empty() ? 0 : bytes_as(vector_format_for(context)));
}

TrainOutputs::TrainOutputs(const OutputNames& names) : names_(names), vectors_(names.vectors, names.format) {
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

void TrainOutputs::write(const TrainingJob& job, TrainResult& result, const Json& settings) {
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
    report_->write(json_text(training_report(job, result, settings, program_transport().ranks())));
    report_->commit();
  }
  log(Level::info, "wrote {}", names_.vectors);
}

}  // namespace shardvec::cli
