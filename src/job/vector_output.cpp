#include "job/vector_output.hpp"

#include "core/text.hpp"
#include "job/output_guards.hpp"

namespace shardvec {
namespace {

VectorFormat guarded_format(const VectorTarget& target, const std::vector<std::string>& inputs) {
  const VectorFormat format = vector_format_for(target.path, target.format);
  for (const Path& output : vector_file_paths(target.path, format)) refuse_as_output(output, inputs);
  return format;
}

}  // namespace

VectorOutput::VectorOutput(const VectorTarget& target, const std::vector<std::string>& inputs, Hooks hooks)
    : path_(target.path), hooks_(std::move(hooks)), writer_(path_, guarded_format(target, inputs)) {}

void VectorOutput::write(const Vectors& vectors, unsigned threads) {
  writer_.write(vectors, threads, hooks_);
  const std::vector<Path> paths = vector_file_paths(path_, writer_.format());
  hooks_.say(Level::info, "wrote {} words of {} dimensions to {}{}", format_count(vectors.words.size()),
             vectors.matrix.dim(), path_, paths.size() > 1 ? " and " + paths[1].string() : "");
}

}  // namespace shardvec
