// The files that `train` writes. All are opened before any work, which is when a bad path is found.
#pragma once

#include "job/training_job.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec {

struct OutputNames {
  SHARDVEC_SETTING(std::string, vectors, "",
                   "Where the vectors go: .bin is word2vec binary, .vec or .txt word2vec text",
                   named("output").short_name('o').required());
  SHARDVEC_SETTING(std::optional<VectorFormat>, format, {}, "The vectors' format",
                   one_of(vector_format_names()).default_is("by the ending"));
  SHARDVEC_SETTING(std::string, report, "", "Write the settings, speed, loss and hardware as JSON");
  SHARDVEC_SETTING(std::string, counts, "", "Write `word count` lines", named("save-counts"));
  SHARDVEC_SETTING(std::string, context, "", "Write the context (output) vectors too, in the format of that ending",
                   named("save-context"));
  SHARDVEC_SETTING(std::string, classes, "", "Write `word class` lines, by k-means", named("save-classes"));
  SHARDVEC_SETTING(uint32_t, class_count, 100, "How many classes --save-classes makes",
                   named("classes").takes("K").range(1).needs("save-classes", "to say where they go"));

  // Every file that would be written.
  std::vector<Path> paths() const;
  uint64_t vector_bytes(const TrainingJob& job) const;
};

class TrainOutputs {
 public:
  explicit TrainOutputs(const OutputNames& names);

  void require_room(const TrainingJob& job) const;
  // The report goes last, so that it marks a finished run.
  void write(const TrainingJob& job, TrainResult& result, const Json& settings, unsigned ranks);

 private:
  const OutputNames& names_;
  VectorWriter vectors_;
  std::optional<VectorWriter> context_;
  std::optional<AtomicFile> counts_;
  std::optional<AtomicFile> classes_;
  std::optional<AtomicFile> report_;
};

}  // namespace shardvec
