#include "job/train_outputs.hpp"

#include <algorithm>

#include "analysis/classes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"

namespace shardvec {
namespace {

uint64_t bytes_as(VectorFormat format, const Vocabulary& words, size_t dim) {
  return estimate_vector_bytes(format, words.size(), dim, words.letter_bytes());
}

}  // namespace

void OutputNames::settle_format(const Hooks& hooks) {
  if (!format) format = vector_format_for(vectors);
  warn_of_foreign_ending(vectors, *format, hooks);
  warn_of_foreign_ending(context, vector_format_for(context), hooks);
}

std::vector<Path> OutputNames::paths() const {
  std::vector<Path> all;
  if (!vectors.empty()) all = vector_file_paths(vectors, *format);
  if (!context.empty())
    std::ranges::copy(vector_file_paths(context, vector_format_for(context)), std::back_inserter(all));
  for (const std::string& name : {counts, classes, report}) {
    if (!name.empty()) all.emplace_back(name);
  }
  return all;
}

uint64_t OutputNames::vector_bytes(const Vocabulary& words, size_t dim) const {
  return bytes_as(*format, words, dim) + (context.empty() ? 0 : bytes_as(vector_format_for(context), words, dim));
}

TrainOutputs::TrainOutputs(const OutputNames& names) : names_(names) {
  if (!names.vectors.empty()) vectors_.emplace(names.vectors, *names.format);
  if (!names.context.empty()) context_.emplace(names.context, vector_format_for(names.context));
  if (!names.counts.empty()) counts_.emplace(names.counts);
  if (!names.classes.empty()) classes_.emplace(names.classes);
  if (!names.report.empty()) report_.emplace(names.report);
}

void TrainOutputs::require_room(const Vocabulary& words, size_t dim) const {
  if (vectors_) vectors_->require_room(bytes_as(vectors_->format(), words, dim));
  if (context_) context_->require_room(bytes_as(context_->format(), words, dim));
  if (classes_ && names_.class_count > words.size())
    fail<UsageError>("--classes is {}, but there are only {} words; lower it", names_.class_count, words.size());
}

void TrainOutputs::write(const Vectors& vectors, const Matrix& context, unsigned threads) {
  if (vectors_) vectors_->write(vectors.words, vectors.matrix, threads);
  if (counts_) write_counts(*counts_, vectors.words);
  if (classes_) write_classes(*classes_, vectors.words, kmeans_classes(vectors.matrix, names_.class_count, threads));
  if (context_) context_->write(vectors.words, context, threads);
}

void TrainOutputs::write_report(const Json& report) {
  if (!report_) return;
  report_->write(json_text(report));
  report_->commit();
}

}  // namespace shardvec
