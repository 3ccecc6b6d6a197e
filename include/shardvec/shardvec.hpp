// shardvec's public interface: pack text, train, load vectors and query them. This header alone is stable between
// releases. Every function throws an exception derived from std::runtime_error on failure, with a message for the user.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shardvec::api {

// Members mean what the flags of those names do. Later releases add members only at the end.
struct PackOptions {
  bool whitespace_tokenizer = false;
  bool keep_case = false;
  std::string text_field = "text";
  std::uint64_t min_count = 1;
  std::uint64_t memory_bytes = 0;  // 0: half of what the job may use
  unsigned threads = 0;            // 0: the CPUs the job may use
};

struct PackSummary {
  std::uint64_t documents;
  std::uint64_t sentences;
  std::uint64_t tokens;
  std::uint64_t vocabulary;
  // A line for each kind of thing that was skipped or repaired, with its count.
  std::vector<std::string> notes;
};

// Inputs are files, folders, archives or globs. The output is replaced atomically.
PackSummary pack(const std::vector<std::string>& inputs, const std::filesystem::path& output,
                 const PackOptions& options = {});

struct TrainOptions {
  bool cbow = false;
  unsigned dim = 300;
  unsigned window = 5;
  unsigned negative = 5;
  bool hierarchical_softmax = false;
  double sample = 1e-4;
  std::uint64_t min_count = 5;
  unsigned epochs = 5;
  double alpha = 0;  // 0: 0.025, or 0.05 for CBOW
  std::uint64_t seed = 1;
  bool deterministic = false;
  unsigned ensemble = 1;
  unsigned threads = 0;  // 0: the CPUs the job may use
  // Called now and then on the calling thread, with the share that is done. If it throws, training ends.
  std::function<void(double)> progress = {};
};

struct Neighbour {
  std::string word;
  float cosine;
};

// Cheap to copy, and safe to query from many threads. Words are looked up exactly as given.
class WordVectors {
 public:
  // word2vec binary or text, GloVe or fastText, compressed or not, or a checkpoint.
  static WordVectors load(const std::filesystem::path& path);
  // In the format that the ending names.
  void save(const std::filesystem::path& path) const;

  std::size_t size() const;
  std::size_t dim() const;
  // Most frequent first. Views stay valid while any copy of this object lives.
  std::string_view word(std::size_t row) const;
  bool contains(std::string_view word) const;

  // These throw for an unknown word.
  std::span<const float> vector(std::string_view word) const;
  double cosine(std::string_view left, std::string_view right) const;
  std::vector<Neighbour> similar(std::string_view word, std::size_t count = 10) const;
  // `a` is to `b` as `c` is to these.
  std::vector<Neighbour> analogy(std::string_view a, std::string_view b, std::string_view c,
                                 std::size_t count = 10) const;

 private:
  struct State;
  explicit WordVectors(std::shared_ptr<const State> state);
  friend WordVectors train(const std::filesystem::path& corpus, const TrainOptions& options);

  std::shared_ptr<const State> state_;
};

// `corpus` is a pack.
WordVectors train(const std::filesystem::path& corpus, const TrainOptions& options = {});

}  // namespace shardvec::api
