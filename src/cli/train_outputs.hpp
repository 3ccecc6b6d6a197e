// The files that `train` writes. All are opened before any work, which is when a bad path is found.
#pragma once

#include "cli/options.hpp"
#include "shardvec/job/training_job.hpp"
#include "shardvec/vectors/vector_writer.hpp"

namespace shardvec::cli {

struct OutputNames {
  std::string vectors;
  VectorFormat format = VectorFormat::binary;
  std::string context;
  std::string counts;
  std::string classes;
  uint32_t class_count = 100;
  std::string report;

  void declare(Options& options);
  // Takes the format from the ending, unless it was given.
  void settle_format(const Options& options);
  // Every file that would be written.
  std::vector<Path> paths() const;
  uint64_t vector_bytes(const TrainingJob& job) const;
};

class TrainOutputs {
 public:
  explicit TrainOutputs(const OutputNames& names);

  void require_room(const TrainingJob& job) const;
  // The report goes last, so that it marks a finished run.
  void write(const TrainingJob& job, TrainResult& result, const Json& settings);

 private:
  const OutputNames& names_;
  VectorWriter vectors_;
  std::optional<VectorWriter> context_;
  std::optional<AtomicFile> counts_;
  std::optional<AtomicFile> classes_;
  std::optional<AtomicFile> report_;
};

}  // namespace shardvec::cli
