// Making packs. Every output is replaced atomically.
#pragma once

#include <memory>
#include <span>

#include "shardvec/options.hpp"

namespace shardvec::api {

// Members mean what the settings of those names do.
struct PackOptions {
  bool whitespace_tokenizer = false;
  bool keep_case = false;
  std::string text_field = "text";
  std::uint64_t min_count = 1;
  std::uint64_t memory_bytes = 0;  // 0: half of what the job may use
  unsigned threads = 0;            // 0: the CPUs the job may use
  Settings settings = {};          // any of `pack`'s; they overrule the members above
  Monitor monitor = {};
};

struct PackSummary {
  std::uint64_t documents;
  std::uint64_t sentences;
  std::uint64_t tokens;
  std::uint64_t vocabulary;
  // A line for each kind of thing that was skipped or repaired, with its count.
  std::vector<std::string> notes;
};

// Inputs are files, folders, archives or globs.
PackSummary pack(const std::vector<std::string>& inputs, const std::filesystem::path& output,
                 const PackOptions& options = {});

// Packs the caller's own documents, in no more than the `memory` setting. Batches of a megabyte or so keep the threads
// busy. Without `finish`, the output stays as it was.
class Packer {
 public:
  explicit Packer(const std::filesystem::path& output, const PackOptions& options = {});
  Packer(Packer&&) noexcept;
  Packer& operator=(Packer&&) noexcept;
  ~Packer();

  // For each document, a value for each of `fields_of` the settings. A missing one is empty, and a date is ISO 8601.
  using FieldRows = std::span<const std::vector<std::string>>;
  // Those of `keep_field`, and then those that `where` tests.
  static std::vector<std::string> fields_of(const Settings& settings);

  // Each is a document, and is tokenized. Both calls return how many met `where`.
  std::size_t add_texts(std::span<const std::string> texts, FieldRows fields = {});
  // Each is a document of one sentence, whose tokens are kept as they are.
  std::size_t add_sentences(std::span<const std::vector<std::string>> sentences, FieldRows fields = {});
  PackSummary finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

PackSummary merge(const std::vector<std::string>& packs, const std::filesystem::path& output,
                  const Settings& settings = {}, const Monitor& monitor = {});
PackSummary join_phrases(const std::filesystem::path& corpus, const std::filesystem::path& output,
                         const Settings& settings = {}, const Monitor& monitor = {});

// A pack's words, most frequent first; with conditions such as "year>=2000", those of the documents that meet them.
std::vector<std::pair<std::string, std::uint64_t>> word_counts(const std::filesystem::path& corpus,
                                                               std::uint64_t min_count = 1,
                                                               const std::vector<std::string>& where = {},
                                                               const Monitor& monitor = {});
// What a pack, a checkpoint or a vector file holds, as JSON. To verify is to check every checksum.
std::string describe(const std::filesystem::path& path, bool verify = false);

}  // namespace shardvec::api
