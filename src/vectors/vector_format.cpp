#include "vectors/vector_format.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "files/streams.hpp"
#include "text/strings.hpp"

namespace shardvec {
namespace {

constexpr std::array<std::string_view, 5> kCodecEndings = {".gz", ".bz2", ".xz", ".zst", ".lz4"};

std::string ending_of(const Path& path) { return ascii_lower(path.extension().string()); }
bool is_codec_ending(std::string_view ending) { return std::ranges::count(kCodecEndings, ending) > 0; }
Path without_codec(Path path) { return is_codec_ending(ending_of(path)) ? path.replace_extension() : path; }

}  // namespace

const std::vector<std::string>& vector_format_names() {
  static const std::vector<std::string> names = {"binary", "text",      "glove",    "npy",
                                                 "csv",    "projector", "fasttext", "svv"};
  return names;
}

VectorFormat vector_format_for(const Path& path) {
  const std::string ending = ending_of(path);
  if (ending == ".vec" || ending == ".txt" || path == "-" || path == "/dev/stdout") return VectorFormat::text;
  if (ending == ".svv") return VectorFormat::svv;
  if (ending == ".glove") return VectorFormat::glove;
  if (ending == ".npy") return VectorFormat::npy;
  if (ending == ".csv") return VectorFormat::csv;
  if (ending == ".tsv") return VectorFormat::projector;
  // These are common on word2vec's own files too, so --format may overrule them.
  if (is_among(ending, {".kv", ".model", ".wordvectors", ".gensim", ".json", ".jsonl", ".pt", ".mat", ".db", ".ftz"})) {
    fail<UsageError>(
        "{}: '{}' names a format that shardvec does not write; end the name in .svv, .bin, .vec, .txt, .glove, .npy, "
        ".csv or "
        ".tsv, or give ⟦format⟧",
        path.string(), ending);
  }
  return VectorFormat::binary;
}

VectorFormat vector_format_for(const Path& path, std::optional<VectorFormat> chosen) {
  const std::string ending = ending_of(path);
  if (!chosen) return vector_format_for(path);
  // Such endings as .bin and .txt go on any layout.
  if (is_among(ending, {".npy", ".csv", ".svv"}) && chosen != vector_format_for(path)) {
    fail<UsageError>("{}: ⟦format⟧ {} does not write a {} file; give it another ending", path.string(),
                     vector_format_names()[static_cast<size_t>(*chosen)], ending);
  }
  return *chosen;
}

Path word_list_path(const Path& path, VectorFormat format) {
  return without_codec(path).replace_extension(format == VectorFormat::npy ? ".words.txt" : ".metadata.tsv");
}

std::vector<std::string> with_word_lists(std::span<const std::string> inputs) {
  std::vector<std::string> all(inputs.begin(), inputs.end());
  for (const std::string& input : inputs) {
    const std::string ending = ending_of(without_codec(input));
    if (ending == ".npy") all.push_back(word_list_path(input, VectorFormat::npy));
    if (ending == ".tsv") all.push_back(word_list_path(input, VectorFormat::projector));
  }
  return all;
}

std::vector<Path> vector_file_paths(const Path& path, VectorFormat format) {
  if (path.extension() == kCompanionEnding)
    fail<UsageError>("{}: this ending is kept for the companions of vector files; choose another", path.string());
  if (format == VectorFormat::svv && is_stream(path))
    fail<UsageError>("{}: a model cannot go to a stream; name a file", path.string());
  if (format != VectorFormat::npy && format != VectorFormat::projector) return {path};
  if (is_stream(path)) {
    fail<UsageError>("{}: the {} format is two files, so it cannot go to a stream; name a file", path.string(),
                     vector_format_names()[static_cast<size_t>(format)]);
  }
  return {path, word_list_path(path, format)};
}

uint64_t estimate_vector_bytes(VectorFormat format, uint64_t rows, uint64_t dim, uint64_t letter_bytes,
                               uint64_t buckets) {
  constexpr uint64_t kHeader = 128;
  constexpr uint64_t kValueAsText = 13;
  if (format == VectorFormat::fasttext)
    return kHeader + letter_bytes + rows * 10 + (2 * rows + buckets) * dim * sizeof(float);
  if (format == VectorFormat::svv)
    return kHeader + letter_bytes + rows * (10 + Matrix::stride_for(dim) * sizeof(float));
  const bool raw = format == VectorFormat::binary || format == VectorFormat::npy;
  return kHeader + letter_bytes + rows * (raw ? 2 + dim * sizeof(float) : 3 + dim * kValueAsText);
}

}  // namespace shardvec
