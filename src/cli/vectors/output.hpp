// The vector file that a command writes.
#pragma once

#include "settings/options.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec::cli {

// Nothing else may be printed there.
void refuse_json_beside(const std::string& output, const Options& options);

class VectorOutput {
 public:
  // --format. The command declares `path` itself.
  void declare_format(Options& options);
  // Before long work. Refuses to replace an input, or to mix --json with vectors on standard output.
  void open(const Options& options, std::span<const std::string> inputs);
  void write(const Vectors& vectors, unsigned threads);
  bool is_standard_output() const;

  std::string path;

 private:
  VectorFormat format_ = VectorFormat::binary;
  std::optional<VectorWriter> writer_;
};

}  // namespace shardvec::cli
