#include "vectors/vector_format.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/error.hpp"
#include "core/streams.hpp"
#include "corpus_tools/strings.hpp"

namespace shardvec {
namespace {

constexpr std::array<std::string_view, 5> kCodecEndings = {".gz", ".bz2", ".xz", ".zst", ".lz4"};

struct Promise {
  std::string_view endings;  // each with a space after it
  std::string_view content;
  std::optional<VectorFormat> kept_by = {};
};

// Such endings as .bin and .txt go on any layout.
constexpr std::array<Promise, 14> kPromises = {{
    {".npy ", "a NumPy array", VectorFormat::npy},
    {".csv ", "a CSV table", VectorFormat::csv},
    {".parquet .pq ", "a Parquet file"},
    {".feather .arrow ", "an Arrow file"},
    {".h5 .hdf .hdf5 ", "an HDF5 file"},
    {".pkl .pickle .joblib ", "a Python pickle"},
    {".kv .model .wordvectors .gensim ", "a file for gensim's load()"},
    {".json .jsonl ", "JSON"},
    {".xlsx .xls .ods ", "a workbook"},
    {".pt .pth .safetensors .onnx .ftz .magnitude ", "another library's model"},
    {".rds .rda .rdata .mat .dta .sav ", "a statistics program's own file"},
    {".db .sqlite ", "a database"},
    {".npz ", "a NumPy archive"},
    {".gz .bz2 .xz .zst .lz4 .zip .tar .tgz .7z ", "a compressed file or an archive"},
}};

std::string ending_of(const Path& path) { return ascii_lower(path.extension().string()); }
bool is_codec_ending(std::string_view ending) { return std::ranges::count(kCodecEndings, ending) > 0; }
Path without_codec(Path path) { return is_codec_ending(ending_of(path)) ? path.replace_extension() : path; }

// Looking past apostrophes keeps "=a" and "'=a" apart, so the guard can be undone.
bool looks_like_formula(std::string_view word) {
  const size_t first = word.find_first_not_of('\'');
  return first != kNowhere && std::string_view("=+-@").find(word[first]) != kNowhere;
}

}  // namespace

const std::vector<std::string>& vector_format_names() {
  static const std::vector<std::string> names = {"binary", "text", "glove", "npy", "csv", "projector", "fasttext"};
  return names;
}

VectorFormat vector_format_for(const Path& path) {
  const std::string ending = ending_of(path);
  if (ending == ".vec" || ending == ".txt" || path == "-" || path == "/dev/stdout") return VectorFormat::text;
  if (ending == ".glove") return VectorFormat::glove;
  if (ending == ".npy") return VectorFormat::npy;
  if (ending == ".csv") return VectorFormat::csv;
  if (ending == ".tsv") return VectorFormat::projector;
  if (is_codec_ending(ending) || ending == ".zip" || ending == ".npz") {
    fail<UsageError>("{}: vectors are written uncompressed; leave out '{}', or write to - and pipe to a compressor",
                     path.string(), ending);
  }
  return VectorFormat::binary;
}

void warn_of_foreign_ending(const Path& path, VectorFormat format, const Hooks& hooks) {
  const std::string ending = ending_of(path);
  for (const auto& [endings, promise, kept_by] : kPromises) {
    if (ending.empty() || endings.find(ending + ' ') == kNowhere || kept_by == format) continue;
    hooks.say(
        Level::warning,
        "{}: this will not be {}, whatever its name; it is written in the `{}` format{}. The endings that choose a "
        "format are .bin, .vec, .txt, .glove, .npy, .csv and .tsv",
        path.string(), promise, vector_format_names()[static_cast<size_t>(format)],
        format <= VectorFormat::text ? " of word2vec, for gensim's load_word2vec_format" : "");
  }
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
  const bool raw = format == VectorFormat::binary || format == VectorFormat::npy;
  return kHeader + letter_bytes + rows * (raw ? 2 + dim * sizeof(float) : 3 + dim * kValueAsText);
}

std::string csv_field(std::string_view word) {
  std::string field = looks_like_formula(word) ? "\"'" : "\"";
  for (const char letter : word) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::string_view csv_word(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && looks_like_formula(cell) ? 1 : 0);
}

}  // namespace shardvec
