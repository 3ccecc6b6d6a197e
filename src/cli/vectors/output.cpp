#include "cli/vectors/output.hpp"

#include "cli/console.hpp"
#include "shardvec/core/error.hpp"
#include "shardvec/core/text.hpp"

namespace shardvec::cli {

void VectorOutput::declare_format(Options& options) {
  options.choice("format", format_, vector_format_names(), "The output's format").default_is("by the output's ending");
}

void VectorOutput::open(const Options& options, std::span<const std::string> inputs) {
  if (is_standard_output() && options.given("json")) {
    fail<UsageError>("--json and the vectors cannot both go to standard output; name an output file");
  }
  if (!options.given("format")) format_ = vector_format_for(path);
  for (const Path& output : vector_file_paths(path, format_)) refuse_overwriting_input(output, inputs);
  writer_.emplace(path, format_);
}

void VectorOutput::write(const Vectors& vectors, unsigned threads) {
  writer_->write(vectors.words, vectors.matrix, threads);
  const std::vector<Path> paths = vector_file_paths(path, format_);
  log(Level::info, "wrote {} words of {} dimensions to {}{}", format_count(vectors.words.size()), vectors.matrix.dim(),
      path, paths.size() > 1 ? " and " + paths[1].string() : "");
}

}  // namespace shardvec::cli
