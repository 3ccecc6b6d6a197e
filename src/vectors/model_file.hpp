// shardvec's own file of trained vectors, .svv. Without the words and rows it is the companion of a file in another
// format, and holds what that cannot. See docs/formats.md.
#pragma once

#include "core/json.hpp"
#include "files/container.hpp"
#include "vectors/vector_reader.hpp"

namespace shardvec {

inline constexpr ContainerKind kModelKind = {"\x89SVVEC\r\n", 1, "model"};

// A companion `describes` the checksum of the other file's bytes.
void write_model(const File& file, const Vectors& vectors, unsigned threads, std::optional<uint64_t> describes = {},
                 bool with_ngrams = true);

// Beside the file, under a name that no output may have.
Path companion_path(const Path& path);
uint64_t checksum_of_file(const File& file, uint64_t seed = 0);

// Opening reads only the description. Tables are mapped, and checked as they are taken.
class ModelFile {
 public:
  explicit ModelFile(const Path& path);
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;

  uint32_t version() const { return container_.version(); }
  std::optional<uint64_t> describes() const;
  Provenance provenance() const;

  Vectors read(const VectorReadSettings& settings) const;
  // The rows of those of the words that it has, and nothing else. It touches only the parts that hold them.
  Vectors read_words(std::span<const std::string> wanted) const;
  // Of a companion, to the words and rows of its file.
  void add_to(Vectors& vectors, const VectorReadSettings& settings) const;
  void verify() const;

 private:
  Matrix map(std::string_view table, uint64_t rows) const;
  void check_block(std::string_view table, const Matrix& rows, size_t block) const;
  // Its first `limit` rows, or none if the file has no such table.
  Matrix take(std::string_view table, uint64_t limit, unsigned threads) const;

  File file_;
  Container container_;
  Json description_;
  uint32_t rows_ = 0;
  size_t dim_ = 0;
};

}  // namespace shardvec
