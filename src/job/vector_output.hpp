// A vector file that is opened before long work, and written after it.
#pragma once

#include "core/hooks.hpp"
#include "settings/options.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec {

struct VectorTarget {
  std::string path;
  SHARDVEC_SETTING(std::optional<VectorFormat>, format, std::nullopt, "The output's format",
                   one_of(vector_format_names()).default_is("by the output's ending"));
};

class VectorOutput {
 public:
  // Refuses to replace an input, a pack or a checkpoint.
  VectorOutput(const VectorTarget& target, const std::vector<std::string>& inputs, Hooks hooks);
  VectorFormat format() const { return writer_.format(); }
  void allow_missing_rows() { writer_.has_missing_rows = true; }
  // Call it once.
  void write(const Vectors& vectors, unsigned threads);

 private:
  std::string path_;
  Hooks hooks_;
  VectorWriter writer_;
};

}  // namespace shardvec
