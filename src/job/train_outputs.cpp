#include "job/train_outputs.hpp"

#include <algorithm>

#include "analysis/classes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "model/model.hpp"
#include "vectors/model_file.hpp"

namespace shardvec {
namespace {

uint64_t bytes_as(VectorFormat format, const Vocabulary& words, const ModelSettings& model) {
  // A model has its context rows too. Few corpora fill more n-grams than they have words.
  const uint64_t more_rows =
      (format == VectorFormat::svv ? 1 : 0) + (model.subwords && format != VectorFormat::fasttext ? 1 : 0);
  return more_rows * words.size() * Table::row_bytes_for(model.dim) +
         uint64_t{model.resamples} * words.size() * Table::row_bytes_for(resample_width(model.dim)) +
         estimate_vector_bytes(format, words.size(), model.dim, words.letter_bytes(),
                               model.subwords ? model.buckets : 0);
}

}  // namespace

void OutputNames::settle_format() { format = vector_format_for(vectors, format); }

Path OutputNames::member_path(uint32_t member) const {
  return Path(members) / fmt::format("member-{}.bin", member + 1);
}

bool OutputNames::has_member(uint32_t member) const {
  return !members.empty() && std::filesystem::exists(member_path(member));
}

std::vector<Path> OutputNames::paths(uint32_t ensemble) const {
  std::vector<Path> all;
  if (!vectors.empty()) all = vector_file_paths(vectors, *format);
  if (!context.empty())
    std::ranges::copy(vector_file_paths(context, vector_format_for(context)), std::back_inserter(all));
  for (const std::string& name : {counts, classes, report}) {
    if (!name.empty()) all.emplace_back(name);
  }
  for (uint32_t member = 0; member < ensemble || has_member(member); ++member) {
    if (!members.empty()) all.push_back(member_path(member));
  }
  return all;
}

uint64_t OutputNames::vector_bytes(const Vocabulary& words, const ModelSettings& model) const {
  return bytes_as(*format, words, model) +
         (context.empty() ? 0 : bytes_as(vector_format_for(context), words, {.dim = model.dim})) +
         (members.empty() ? 0 : model.ensemble * bytes_as(VectorFormat::binary, words, {.dim = model.dim}));
}

TrainOutputs::TrainOutputs(const OutputNames& names) : names_(names) {
  if (!names.members.empty()) {
    std::error_code error;
    std::filesystem::create_directories(names.members, error);
    if (error) fail_system(names.members, "create the folder", error.value());
  }
  if (!names.vectors.empty()) vectors_.emplace(names.vectors, *names.format, names.has_companions);
  if (!names.context.empty()) context_.emplace(names.context, vector_format_for(names.context));
  if (!names.counts.empty()) counts_.emplace(names.counts);
  if (!names.classes.empty()) classes_.emplace(names.classes);
  if (!names.report.empty()) report_.emplace(names.report);
}

void TrainOutputs::write_member(uint32_t member, const Vectors& vectors, unsigned threads) const {
  if (names_.members.empty()) return;
  VectorWriter(names_.member_path(member), VectorFormat::binary).write(vectors, threads);
  // Those of an earlier ensemble would pass for this one's.
  for (uint32_t later = 1; member == 0 && names_.has_member(later); ++later) {
    for (const Path& path : {companion_path(names_.member_path(later)), names_.member_path(later)})
      std::filesystem::remove(path);
  }
}

void TrainOutputs::require_members(uint32_t count) const {
  for (uint32_t member = 0; member < count && !names_.members.empty(); ++member) {
    if (!names_.has_member(member))
      fail(
          "{}: this member is missing, and the checkpoint holds only its sum with the others; give the "
          "⟦save-members⟧ that the run began with, or start again with another ⟦checkpoint⟧",
          names_.member_path(member).string());
  }
}

void TrainOutputs::require_room(const Vocabulary& words, const ModelSettings& model) const {
  if (!names_.members.empty()) {
    uint32_t missing = 0;
    for (uint32_t member = 0; member < model.ensemble; ++member) missing += names_.has_member(member) ? 0 : 1;
    AtomicFile(names_.member_path(0))
        .require_room(std::max(missing, 1U) * bytes_as(VectorFormat::binary, words, {.dim = model.dim}));
  }
  if (vectors_) vectors_->require_room(bytes_as(vectors_->format(), words, model));
  if (context_) context_->require_room(bytes_as(context_->format(), words, {.dim = model.dim}));
  if (classes_ && names_.class_count > words.size())
    fail<UsageError>("⟦classes⟧ is {}, but there are only {} words; lower it", names_.class_count, words.size());
}

void TrainOutputs::write(const Vectors& vectors, unsigned threads, const Hooks& hooks) {
  if (vectors_) vectors_->write(vectors, threads, {{}, hooks.notify});
  if (counts_) write_counts(*counts_, vectors.words);
  if (classes_) write_classes(*classes_, vectors.words, kmeans_classes(vectors.matrix, names_.class_count, threads));
  if (context_) {
    Vectors context{vectors.words, vectors.context.copy()};
    context.add_step(
        {kContextStep, {"The context vectors were used, and not the words' own."}, {vectors.provenance}, false});
    context_->write(context, threads);
  }
  if (!report_) return;
  report_->write(json_text(parse_record(vectors.provenance.record)));
  report_->commit();
}

}  // namespace shardvec
