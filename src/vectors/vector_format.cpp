#include "vectors/vector_format.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/streams.hpp"

namespace shardvec {

const std::vector<std::string>& vector_format_names() {
  static const std::vector<std::string> names = {"binary", "text", "glove", "npy", "csv", "projector"};
  return names;
}

VectorFormat vector_format_for(const Path& path) {
  std::string ending = path.extension().string();
  for (char& letter : ending) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (ending == ".vec" || ending == ".txt" || path == "-" || path == "/dev/stdout") return VectorFormat::text;
  if (ending == ".glove") return VectorFormat::glove;
  if (ending == ".npy") return VectorFormat::npy;
  if (ending == ".csv") return VectorFormat::csv;
  if (ending == ".tsv") return VectorFormat::projector;
  for (const std::string_view compressed : {".gz", ".bz2", ".xz", ".zst", ".lz4", ".zip", ".npz"}) {
    if (ending != compressed) continue;
    fail<UsageError>("{}: vectors are written uncompressed; leave out '{}', or write to - and pipe to a compressor",
                     path.string(), ending);
  }
  return VectorFormat::binary;
}

std::vector<Path> vector_file_paths(const Path& path, VectorFormat format) {
  if (format != VectorFormat::npy && format != VectorFormat::projector) return {path};
  if (is_stream(path)) {
    fail<UsageError>("{}: the {} format is two files, so it cannot go to a stream; name a file", path.string(),
                     vector_format_names()[static_cast<size_t>(format)]);
  }
  return {path, Path(path).replace_extension(format == VectorFormat::npy ? ".words.txt" : ".metadata.tsv")};
}

uint64_t estimate_vector_bytes(VectorFormat format, uint64_t rows, uint64_t dim, uint64_t letter_bytes) {
  constexpr uint64_t kHeader = 128;
  constexpr uint64_t kValueAsText = 13;
  const bool raw = format == VectorFormat::binary || format == VectorFormat::npy;
  return kHeader + letter_bytes + rows * (raw ? 2 + dim * sizeof(float) : 3 + dim * kValueAsText);
}

std::string csv_field(std::string_view word) {
  std::string field = "\"";
  // Looking past apostrophes keeps "=a" and "'=a" apart, so the guard can be undone.
  const size_t first = word.find_first_not_of('\'');
  if (first != std::string_view::npos && std::string_view("=+-@").find(word[first]) != std::string_view::npos) {
    field += '\'';
  }
  for (const char letter : word) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace shardvec
