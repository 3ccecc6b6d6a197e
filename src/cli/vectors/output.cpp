#include "cli/vectors/output.hpp"

#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "job/output_guards.hpp"

namespace shardvec::cli {

namespace {

bool names_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

}  // namespace

void refuse_json_beside(const std::string& output, const Options& options) {
  if (names_standard_output(output) && options.given("json")) {
    fail<UsageError>("--json and the vectors cannot both go to standard output; name an output file");
  }
}

bool VectorOutput::is_standard_output() const { return names_standard_output(path); }

void VectorOutput::declare_format(Options& options) {
  options.setting("format", format_, "The output's format")
      .one_of(vector_format_names())
      .default_is("by the output's ending");
}

void VectorOutput::open(const Options& options, std::span<const std::string> inputs) {
  refuse_json_beside(path, options);
  if (!options.given("format")) format_ = vector_format_for(path);
  for (const Path& output : vector_file_paths(path, format_)) refuse_as_output(output, inputs);
  writer_.emplace(path, format_);
}

void VectorOutput::write(const Vectors& vectors, unsigned threads) {
  writer_->write(vectors.words, vectors.matrix, threads);
  const std::vector<Path> paths = vector_file_paths(path, format_);
  log(Level::info, "wrote {} words of {} dimensions to {}{}", format_count(vectors.words.size()), vectors.matrix.dim(),
      path, paths.size() > 1 ? " and " + paths[1].string() : "");
}

}  // namespace shardvec::cli
